package dev.outsize.spring.internal;

import dev.outsize.config.Deployment;
import dev.outsize.internal.transport.Refusals;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Whether the bucket and the tables that the properties name can be reached. A check that the role may not make is passed over. */
record StoreHealth(String status, Map<String, String> details) {
    private static final String FINE = "reachable";
    private static final String DENIED = "not checked";
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    static StoreHealth of(Clients clients) {
        Deployment deployment = clients.properties().deployment();
        Map<String, String> details = new TreeMap<>();
        deployment
                .value("bucket")
                .ifPresent(bucket -> details.put(
                        "bucket",
                        check(() -> clients.s3()
                                .headBucket(head -> head.bucket(bucket.replaceFirst("(?i)^s3://([^/]+)/?$", "$1"))
                                        .overrideConfiguration(call -> call.apiCallTimeout(TIMEOUT))))));
        deployment.tables().stream()
                .flatMap(table ->
                        Stream.concat(Stream.of(table), deployment.valueOfTable(table, "parts-table").stream()))
                .distinct()
                .forEach(table -> details.put(
                        "table " + table,
                        check(() -> clients.plain()
                                .describeTable(describe -> describe.tableName(table)
                                        .overrideConfiguration(call -> call.apiCallTimeout(TIMEOUT))))));
        return new StoreHealth(Set.of(FINE, DENIED).containsAll(details.values()) ? "UP" : "DOWN", details);
    }

    private static String check(Runnable request) {
        try {
            request.run();
            return FINE;
        } catch (SdkException failure) {
            return failure instanceof AwsServiceException answer
                            && (answer.statusCode() == HttpURLConnection.HTTP_FORBIDDEN
                                    || Refusals.isNotPermitted(answer))
                    ? DENIED
                    : failure.getClass().getSimpleName();
        }
    }
}
