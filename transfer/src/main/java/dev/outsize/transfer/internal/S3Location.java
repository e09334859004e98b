package dev.outsize.transfer.internal;

import dev.outsize.ConfigurationException;
import dev.outsize.internal.format.Printable;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An object or a folder in S3, written {@code s3://bucket/key}. The key is taken as typed, as the AWS CLI takes it. */
public record S3Location(String bucket, String key) {
    private static final Pattern SYNTAX = Pattern.compile("(?is)s3://([a-z0-9._-]+)/(.+)");

    /** Empty for a local path. */
    public static Optional<S3Location> parse(String text) {
        Matcher match = SYNTAX.matcher(text);
        if (match.matches()) {
            return Optional.of(new S3Location(match.group(1), match.group(2)));
        } else if (text.contains("://")) {
            throw new ConfigurationException(
                    Printable.quote(text) + " is neither a local path nor of the form s3://bucket/key.");
        }
        return Optional.empty();
    }
}
