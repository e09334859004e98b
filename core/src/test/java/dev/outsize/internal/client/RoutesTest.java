package dev.outsize.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.OutsizeAsyncClient;
import dev.outsize.OutsizeClient;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchExecuteStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.DescribeExportResponse;

/** These fail when a newer SDK adds a method that nobody has decided about. */
class RoutesTest {
    private static final Set<String> HANDLED = Set.of("""
            getItem putItem updateItem deleteItem query scan batchGetItem batchWriteItem transactGetItems
            transactWriteItems executeStatement batchExecuteStatement executeTransaction exportTableToPointInTime
            searchVectors startBulkPutItems
            """.split("\\s"));

    @ParameterizedTest
    @ValueSource(classes = {DynamoDbClient.class, DynamoDbAsyncClient.class})
    void everyMethodOfTheLowLevelClientIsHandledOrForwardedOnPurpose(Class<?> client) {
        List<String> decided = Stream.of(HANDLED, Routes.CHANGING_TABLE, Routes.FORWARDED, Routes.OF_THE_CLIENT)
                .flatMap(Set::stream)
                .toList();

        assertThat(methods(client)
                        .map(method -> method.getName().replace("Paginator", ""))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(decided);
    }

    @Test
    void noForwardedOperationCarriesAttributeValues() {
        assertThat(methods(DynamoDbClient.class)
                        .filter(method -> !HANDLED.contains(method.getName().replace("Paginator", "")))
                        .flatMap(method ->
                                Stream.concat(Stream.of(method.getReturnType()), Stream.of(method.getParameterTypes())))
                        // This one only repeats the caller's own filter.
                        .filter(type -> type != DescribeExportResponse.class)
                        .filter(type -> carriesValues(type, new HashSet<>())))
                .isEmpty();
        assertThat(carriesValues(BatchExecuteStatementResponse.class, new HashSet<>()))
                .isTrue();
    }

    @Test
    void theEnhancedClientsImplementEveryMethodThemselves() {
        for (Class<?> client : List.of(OutsizeClient.class, OutsizeAsyncClient.class)) {
            assertThat(methods(client.getPermittedSubclasses()[0])
                            .filter(method -> method.getDeclaringClass().isInterface()))
                    .isEmpty();
        }
    }

    private static Stream<Method> methods(Class<?> type) {
        return Stream.of(type.getMethods()).filter(method -> !Modifier.isStatic(method.getModifiers()));
    }

    private static boolean carriesValues(java.lang.reflect.Type type, Set<Class<?>> seen) {
        if (type instanceof java.lang.reflect.ParameterizedType generic) {
            return Stream.of(generic.getActualTypeArguments()).anyMatch(argument -> carriesValues(argument, seen));
        }
        return type == AttributeValue.class
                || (type instanceof Class<?> model
                        && model.getPackage() == AttributeValue.class.getPackage()
                        && seen.add(model)
                        && Stream.of(model.getDeclaredFields())
                                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                                .anyMatch(field -> carriesValues(field.getGenericType(), seen)));
    }
}
