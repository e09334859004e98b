package dev.outsize.cli.output;

import java.util.Arrays;
import java.util.Optional;
import software.amazon.awssdk.awscore.AwsExecutionAttribute;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;

/**
 * Says which request an SDK error came from, which the error itself does not. It is attached to the error as a suppressed exception,
 * because the library must still see the error's own type.
 */
public final class FailedRequest extends Exception {
    private static final long serialVersionUID = 1L;

    private FailedRequest(String description) {
        super(description, null, false, false);
    }

    public static Optional<FailedRequest> of(Throwable error) {
        return Arrays.stream(error.getSuppressed())
                .filter(FailedRequest.class::isInstance)
                .map(FailedRequest.class::cast)
                .findFirst();
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return String.valueOf(getMessage());
    }

    public static final class Interceptor implements ExecutionInterceptor {
        @Override
        public void onExecutionFailure(Context.FailedExecution context, ExecutionAttributes attributes) {
            String operation = attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
            String resource = field(context.request(), "TableName", " on table ")
                    + field(context.request(), "Bucket", " on bucket ");
            String place = attributes.getAttribute(AwsExecutionAttribute.AWS_REGION)
                    + context.httpRequest()
                            .map(http -> ", " + http.host() + ":" + http.port())
                            .orElse("");
            context.exception().addSuppressed(new FailedRequest(operation + resource + " (" + place + ")"));
        }

        private static String field(SdkRequest request, String name, String label) {
            return request.getValueForField(name, String.class)
                    .map(value -> label + Json.quote(value))
                    .orElse("");
        }
    }
}
