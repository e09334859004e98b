package dev.outsize.internal.transport;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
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
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return interceptors.stream().anyMatch(interceptor -> reaches(interceptor, table, attribute, seen));
    }

    /** It goes by the simple name, which a relocated copy of the library keeps, and looks into delegating interceptors. */
    private static boolean reaches(Object interceptor, String table, String attribute, Set<Object> seen) {
        if (!seen.add(interceptor)) {
            return false;
        }
        for (Class<?> type = interceptor.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().endsWith("." + INTERCEPTOR)) {
                return encrypts(interceptor, table, attribute);
            }
            for (Field field : type.getDeclaredFields()) {
                Object delegate = delegateIn(field, interceptor);
                if (delegate != null && reaches(delegate, table, attribute, seen)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static @Nullable Object delegateIn(Field field, Object interceptor) {
        try {
            return ExecutionInterceptor.class.isAssignableFrom(field.getType()) && field.trySetAccessible()
                    ? field.get(interceptor)
                    : null;
        } catch (IllegalAccessException closed) {
            return null;
        }
    }

    private static boolean encrypts(Object interceptor, String table, String attribute) {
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
