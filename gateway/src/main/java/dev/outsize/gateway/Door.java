package dev.outsize.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.outsize.internal.format.Printable;
import java.security.MessageDigest;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;

/** Decides who may call. The gateway signs with its own credentials, so whoever passes holds its role. */
record Door(String token, String region) {
    private static final Pattern SIGNED_FOR = Pattern.compile("Credential=[^,]{0,300}?/[0-9]{8}/([^/,]+)/");

    /** What follows the token in the path, without slashes at its ends. */
    String admit(String path, HttpFields headers) {
        if (headers.contains("Origin") || headers.contains("Sec-Fetch-Site")) {
            throw denied("The gateway takes no requests from a browser.");
        }
        String[] steps = path.replaceAll("^/+|/+$", "").split("/+", 2);
        if (steps.length == 1 && steps[0].equals("health")) {
            return steps[0];
        } else if (!MessageDigest.isEqual(steps[0].getBytes(UTF_8), token.getBytes(UTF_8))) {
            throw denied(
                    "The URL lacks the gateway's token. Use the whole endpoint, with its path, as the gateway gave it.");
        }
        Matcher signed = SIGNED_FOR.matcher(Objects.requireNonNullElse(headers.get("Authorization"), ""));
        if (signed.find() && !signed.group(1).equals(region)) {
            throw new Refusal(
                    400,
                    "InvalidSignatureException",
                    "The request is signed for the Region " + Printable.quote(signed.group(1))
                            + ", and this gateway reaches " + region
                            + ". Give both the same Region, or run a gateway for each.");
        }
        return steps.length == 1 ? "" : steps[1];
    }

    private static Refusal denied(String message) {
        return new Refusal(403, "AccessDeniedException", message);
    }

    @Override
    public String toString() {
        return "Door";
    }
}
