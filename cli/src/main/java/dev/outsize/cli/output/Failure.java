package dev.outsize.cli.output;

import dev.outsize.ConfigurationException;
import dev.outsize.OutsizeException;
import dev.outsize.UnreadableValueException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/** Why a command stopped, in one line. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Rewrites one of the library's messages to name flags in place of Java settings. */
    private static final List<Map.Entry<String, String>> FLAGS = List.of(
            Map.entry("objectStore", "--bucket"),
            Map.entry("expectedBucketOwner", "--expected-bucket-owner"),
            Map.entry("partsTable", "--parts-table"),
            Map.entry("acceptRecreatedTable", "--accept-recreated-table"),
            Map.entry("acceptIndexCost", "--accept-index-cost"),
            Map.entry("WithWritersStopped", "--writers-stopped"),
            Map.entry("DroppingContentTypes", "--drop-content-types"),
            Map.entry("readGzipped", "--gzipped-text or --gzipped-binary"),
            Map.entry("Gzip.KEEP", "--keep-gzip"),
            Map.entry("Gzip.UNZIP_PACKED", "--unzip-packed"),
            Map.entry("skipPartRows", "--skip-part-rows"),
            Map.entry("tableDropped", "--table-dropped"),
            Map.entry("sortKeyName", "--sort-key-name"),
            Map.entry("timeBudget", "--time-budget"),
            Map.entry("maxUnitsPerSecond", "--max-units-per-second"));

    public final ExitCode exit;

    public Failure(ExitCode exit, String message) {
        super(message);
        this.exit = exit;
    }

    public static Failure usage(String message) {
        return new Failure(ExitCode.USAGE, message);
    }

    public static Failure of(Throwable error) {
        if (error instanceof Failure failure) {
            return failure;
        }
        if (error instanceof ConfigurationException) {
            return usage(withFlags(messageOf(error)));
        }
        if (error instanceof UnreadableValueException unreadable) {
            return new Failure(
                    ExitCode.PROBLEMS,
                    messageOf(error) + flagFor(unreadable.reason().name()));
        }
        String message = Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .flatMap(cause -> FailedRequest.of(cause).map(request -> explain(request, cause)).stream())
                .findFirst()
                .orElseGet(() -> error instanceof OutsizeException || error instanceof IllegalStateException
                        ? withFlags(messageOf(error))
                        : error + " (--debug shows where)");
        return new Failure(ExitCode.FAILURE, message);
    }

    public static String withFlags(String message) {
        return message.replace("the table's name, the bucket and the key prefix", "--table, --bucket and --key-prefix")
                + FLAGS.stream()
                        .filter(flag -> message.contains(flag.getKey()))
                        .map(flag -> " The flag is " + flag.getValue() + ".")
                        .collect(Collectors.joining());
    }

    /** The flag that helps with a value that can't be read. */
    public static String flagFor(String cause) {
        return switch (cause) {
            case "NO_STORE" -> " Give --bucket or --parts-table.";
            case "OVER_MAXIMUM" -> " The flag is --max-item-size.";
            case "OTHER_TABLE" -> " See --read-parts-of, and 'outsize migrate adopt --from'.";
            case "UNLISTED_BUCKET" -> " The flag is --s3-link-bucket.";
            default -> "";
        };
    }

    private static String explain(FailedRequest request, Throwable error) {
        if (!(error instanceof AwsServiceException service) || service.awsErrorDetails() == null) {
            Throwable root =
                    Stream.iterate(error, Objects::nonNull, Throwable::getCause).reduce(error, (outer, inner) -> inner);
            return request + " failed: " + messageOf(root) + ". Check the endpoint, the Region and the network.";
        }
        String code = Objects.requireNonNullElse(service.awsErrorDetails().errorCode(), "HTTP " + service.statusCode());
        String remedy = switch (code) {
            case "ResourceNotFoundException" -> "No such table. Check its name, the Region and the account.";
            case "NoSuchBucket" -> "No such bucket. Check --bucket, and any s3:// location.";
            case "PermanentRedirect", "AuthorizationHeaderMalformed", "HTTP 301" ->
                "The bucket is in another Region. Give --s3-region.";
            case "UnrecognizedClientException",
                    "InvalidSignatureException",
                    "InvalidAccessKeyId",
                    "SignatureDoesNotMatch",
                    "InvalidToken",
                    "ExpiredToken",
                    "ExpiredTokenException" ->
                "The credentials are wrong or have expired. Check --profile, or sign in again.";
            case "AccessDenied", "AccessDeniedException", "HTTP 403" ->
                "Permission is denied. Check the IAM policy. " + detail(service);
            case "ProvisionedThroughputExceededException", "ThrottlingException", "RequestLimitExceeded", "SlowDown" ->
                "It was throttled. Lower --max-units-per-second or --concurrency.";
            default -> detail(service);
        };
        return (request + " failed (" + code + "). " + remedy).strip();
    }

    private static String detail(AwsServiceException error) {
        return Objects.requireNonNullElse(error.awsErrorDetails().errorMessage(), "");
    }

    public static String messageOf(Throwable error) {
        String message =
                Objects.requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
        return message.replace('\n', ' ').strip();
    }
}
