package dev.outsize.gateway;

import dev.outsize.internal.format.Printable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbRequest;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbResponse;

/** One of DynamoDB's operations, found among the methods of the SDK's client. */
record Operation(String name, Method call, Method builder) {
    private static final String TARGET = "DynamoDB_20120810.";
    private static final Pattern READS =
            Pattern.compile("(Batch|Transact)?Get.*|Query|Scan|Search.*|Describe.*|List.*");
    private static final Map<String, Operation> KNOWN = new ConcurrentHashMap<>();

    static Operation named(@Nullable String target) {
        if (target == null || !target.startsWith(TARGET)) {
            throw unknown("The gateway serves only DynamoDB's own API, named in the header X-Amz-Target");
        }
        return KNOWN.computeIfAbsent(target.substring(TARGET.length()), Operation::find);
    }

    private static Operation find(String name) {
        if (name.equals("DescribeEndpoints")) {
            throw unknown("Endpoint discovery would lead the client past the gateway. Turn it off");
        }
        try {
            if (name.matches("[A-Z][A-Za-z]{1,80}")) {
                Class<?> request = Class.forName(
                        DynamoDbRequest.class.getPackageName() + "." + name + "Request",
                        false,
                        DynamoDbRequest.class.getClassLoader());
                return new Operation(
                        name,
                        DynamoDbClient.class.getMethod(
                                Character.toLowerCase(name.charAt(0)) + name.substring(1), request),
                        request.getMethod("builder"));
            }
        } catch (ReflectiveOperationException | NoClassDefFoundError absent) {
            // It is refused below.
        }
        throw unknown("The gateway does not know the operation " + Printable.quote(name) + ". A later release may");
    }

    private static Refusal unknown(String problem) {
        return new Refusal(400, "UnknownOperationException", problem + ".");
    }

    /** Whether sending it twice could do more than sending it once. */
    boolean writes() {
        return !READS.matcher(name).matches();
    }

    SdkPojo newRequest() {
        return (SdkPojo) invoke(builder, null);
    }

    DynamoDbResponse send(DynamoDbClient client, Object request) {
        return (DynamoDbResponse) invoke(call, client, request);
    }

    private static Object invoke(Method method, @Nullable Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause() instanceof RuntimeException failure
                    ? failure
                    : new IllegalStateException(thrown.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
