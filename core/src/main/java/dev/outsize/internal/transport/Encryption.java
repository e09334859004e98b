package dev.outsize.internal.transport;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * What AWS's Database Encryption SDK does to requests. Its interceptor sees a row only once the values have left it, so
 * it would encrypt a pointer and leave the parts as plaintext. It is asked by reflection, since it is no dependency.
 */
public record Encryption(List<ExecutionInterceptor> interceptors) {
    private static final String INTERCEPTOR = "DynamoDbEncryptionInterceptor";
    private static final Set<String> LEFT_PLAIN =
            Set.of("DO_NOTHING", "SIGN_ONLY", "SIGN_AND_INCLUDE_IN_ENCRYPTION_CONTEXT");

    /** True of every attribute of an encrypted table, except those that are known to stay plaintext. */
    public boolean covers(String table, String attribute) {
        return interceptors.stream()
                .anyMatch(interceptor -> encrypts(interceptor) && covers(interceptor, table, attribute));
    }

    /** It goes by the simple name, which a relocated copy of the library keeps. */
    private static boolean encrypts(ExecutionInterceptor interceptor) {
        return Stream.<Class<?>>iterate(interceptor.getClass(), type -> type != null, Class::getSuperclass)
                .anyMatch(type -> type.getName().endsWith("." + INTERCEPTOR));
    }

    private static boolean covers(ExecutionInterceptor interceptor, String table, String attribute) {
        try {
            Map<?, ?> tables = (Map<?, ?>) get(get(interceptor, "config"), "tableEncryptionConfigs");
            for (Map.Entry<?, ?> each : tables.entrySet()) {
                if (TableNames.nameOf(each.getKey().toString()).equals(table)) {
                    Map<?, ?> actions = (Map<?, ?>) get(each.getValue(), "attributeActionsOnEncrypt");
                    if (!LEFT_PLAIN.contains(String.valueOf(actions.get(attribute)))) {
                        return true;
                    }
                }
            }
            return false;
        } catch (ReflectiveOperationException | ClassCastException otherVersion) {
            return true;
        }
    }

    private static Object get(Object owner, String property) throws ReflectiveOperationException {
        return owner.getClass().getMethod(property).invoke(owner);
    }
}
