package dev.outsize.it.dialect;

import static dev.outsize.it.Data.item;
import static dev.outsize.it.Data.key;
import static dev.outsize.it.Data.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromN;
import static software.amazon.awssdk.services.dynamodb.model.AttributeValue.fromS;

import dev.outsize.Rule;
import dev.outsize.it.Rig;
import dev.outsize.testkit.LocalServers;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.BatchStatementRequest;
import software.amazon.awssdk.services.dynamodb.model.BatchStatementResponse;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.DuplicateItemException;
import software.amazon.awssdk.services.dynamodb.model.DynamoDbException;
import software.amazon.awssdk.services.dynamodb.model.ItemResponse;
import software.amazon.awssdk.services.dynamodb.model.ParameterizedStatement;
import software.amazon.awssdk.services.dynamodb.model.TransactionCanceledException;

/** The expected values are those of AWS's documentation, except where moto is asked. */
class PartiQlTest {
    private static final AttributeValue LARGE = noise(500_000);

    private final Rig rig = new Rig(LocalServers.sharedFull());
    private final DynamoDbClient client =
            rig.client(table -> table.rule("v", Rule.split(0)).rule("tags", Rule.split(0)));

    private String sql(String statement) {
        return statement.replace("@t", '"' + rig.table + '"');
    }

    private List<Map<String, AttributeValue>> run(String statement, AttributeValue... parameters) {
        return client.executeStatement(run ->
                        run.statement(sql(statement)).parameters(parameters.length == 0 ? null : List.of(parameters)))
                .items();
    }

    @Test
    void anItemOverTheLimitIsInsertedSelectedUpdatedAndDeleted() {
        run("INSERT INTO @t VALUE {'id': 'a', 'edition': '1', 'v': ?}", LARGE);

        assertThat(rig.partRows()).isNotEmpty();
        assertThat(run("select * from @t")).containsExactly(item("v", LARGE));
        assertThatThrownBy(() -> run("INSERT INTO @t VALUE {'id': 'a', 'edition': '1'}"))
                .isInstanceOf(DuplicateItemException.class);
        assertThat(
                        run(
                                "UPDATE @t SET v = 'it''s' WHERE id = 'a' AND edition = '1' AND size(v) > 400000 RETURNING MODIFIED OLD *"))
                .containsExactly(Map.of("v", LARGE));
        assertThatThrownBy(() -> run("DELETE FROM @t WHERE id = 'a' AND edition = '1' AND v <> 'it''s'"))
                .isInstanceOf(ConditionalCheckFailedException.class);
        assertThat(run("DELETE FROM @t WHERE id = 'a' AND edition = '1' RETURNING ALL OLD *"))
                .containsExactly(item("v", fromS("it's")));
        assertThat(run("DELETE FROM @t WHERE id = 'a' AND edition = '1' AND v = 1 RETURNING ALL OLD *"))
                .isEmpty();
        assertThatThrownBy(() -> run("UPDATE @t SET v = 1 WHERE id = 'a' AND edition = '1'"))
                .isInstanceOf(ConditionalCheckFailedException.class);
        assertThat(run("SELECT * FROM @t")).isEmpty();
    }

    @Test
    void valuesPathsAndFunctionsReachInsidePackedValues() {
        run(
                "INSERT INTO @t VALUE {'id': 'a', 'edition': '1', 'tags': <<'x', 'y'>>, 'v': {'l': [1, -.5e1, NULL], 'a b': TRUE, 'n': 1}} -- a comment");
        run(
                "UPDATE @t SET v.l = LIST_APPEND(v.l, ['z']) SET tags = set_delete(tags, <<'x'>>), v.n = v.n + 2 /* and */ REMOVE v['a b'] WHERE 'a' = id AND edition = '1' AND v.l[2] IS NULL AND v.gone IS MISSING;");

        assertThat(
                        run(
                                "SELECT v.l[1], v.l[3], v.\"a b\", v.n, tags FROM @t WHERE id = 'a' AND contains(tags, 'y') AND v.n NOT IN [1, 2]"))
                .containsExactly(Map.of(
                        "l[1]",
                        fromN("-5"),
                        "l[3]",
                        fromS("z"),
                        "n",
                        fromN("3"),
                        "tags",
                        AttributeValue.fromSs(List.of("y"))));
    }

    @Test
    void selectsGiveMotosAnswersAndComeInOrder() {
        Rig plain = new Rig(rig.servers);
        for (String id : List.of("a", "b")) {
            for (String edition : List.of("1", "2", "3")) {
                Map<String, AttributeValue> item = item(key(id, edition), "v", fromS("text " + edition));
                rig.put(client, item);
                plain.put(rig.servers.dynamoDb(), item);
            }
        }
        for (String select : List.of(
                "SELECT * FROM @t",
                "SELECT id, v FROM @t WHERE v = 'text 2'",
                "SELECT v FROM @t WHERE id = 'b' AND edition = '3'")) {
            assertThat(run(select))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(rig.servers
                            .dynamoDb()
                            .executeStatement(run -> run.statement(select.replace("@t", '"' + plain.table + '"')))
                            .items());
        }
        assertThat(
                        run(
                                "SELECT id, edition FROM @t WHERE id IN ['a', 'b'] AND edition > '1' ORDER BY id DESC, edition DESC"))
                .containsExactly(key("b", "3"), key("b", "2"), key("a", "3"), key("a", "2"));
        String token = client.executeStatement(run ->
                        run.statement(sql("SELECT * FROM @t WHERE id = 'a'")).limit(1))
                .nextToken();
        assertThatThrownBy(() -> client.executeStatement(run ->
                        run.statement(sql("SELECT * FROM @t WHERE id = 'b'")).nextToken(token)))
                .hasMessageContaining("NextToken does not match");
    }

    @Test
    void namesAndValuesStayText() {
        String odd = "x) OR attribute_exists(#0) OR :0 = (\"'";
        run("INSERT INTO @t VALUE {'id': 'a', 'edition': '1', ?: 'kept'}", fromS(odd));

        assertThat(run("SELECT \"" + odd.replace("\"", "\"\"") + "\" FROM @t"))
                .containsExactly(Map.of(odd, fromS("kept")));
        assertThat(run("SELECT * FROM @t WHERE v = '" + odd.replace("'", "''") + "'"))
                .isEmpty();
    }

    @Test
    void eachStatementOfABatchHasItsOwnOutcome() {
        rig.put(client, item("v", LARGE));

        assertThat(batch(
                        "INSERT INTO @t VALUE {'id': 'b', 'edition': '1', 'v': 'new'}",
                        "INSERT INTO @t VALUE {'id': 'a', 'edition': '1'}",
                        "UPDATE @t SET v = 1 WHERE id = 'c' AND edition = '1'",
                        "DELETE FROM absent WHERE id = 'a'",
                        "DELETE @t"))
                .extracting(response ->
                        response.error() == null ? null : response.error().codeAsString())
                .containsExactly(
                        null, "DuplicateItem", "ConditionalCheckFailed", "ResourceNotFound", "ValidationError");
        assertThat(batch(
                        "SELECT v FROM @t WHERE id = 'a' AND edition = '1'",
                        "SELECT v FROM @t WHERE id = 'b' AND edition = '1' AND v = 'old'"))
                .extracting(BatchStatementResponse::item)
                .containsExactly(Map.of("v", LARGE), Map.of());
        assertThatThrownBy(() -> batch(
                        "DELETE FROM @t WHERE id = 'a' AND edition = '1'",
                        "DELETE FROM @t WHERE edition = '1' AND id = 'a'"))
                .hasMessageContaining("duplicates");
    }

    private List<BatchStatementResponse> batch(String... statements) {
        return client.batchExecuteStatement(run -> run.statements(Stream.of(statements)
                        .map(each -> BatchStatementRequest.builder()
                                .statement(sql(each))
                                .build())
                        .toList()))
                .responses();
    }

    @Test
    void aTransactionIsAllOrNothing() {
        rig.put(client, item("v", fromS("guard")));
        String insert = "INSERT INTO @t VALUE {'id': 'b', 'edition': '1', 'v': 'new'}";
        String check = "EXISTS(SELECT * FROM @t WHERE id = 'a' AND edition = '1' AND v = '%s')";
        String select = "SELECT v FROM @t WHERE id = 'b' AND edition = '1'";

        assertThatThrownBy(() -> transaction(insert, check.formatted("other")))
                .hasMessageContaining("[None, ConditionalCheckFailed]");
        assertThat(transaction(select).get(0).hasItem()).isFalse();
        transaction(insert, check.formatted("guard"));
        assertThat(transaction(select).get(0).item()).isEqualTo(Map.of("v", fromS("new")));
        assertThatThrownBy(() -> transaction(insert))
                .isInstanceOf(TransactionCanceledException.class)
                .hasMessageContaining("[DuplicateItem]");
        assertThatThrownBy(() -> transaction(insert, select)).hasMessageContaining("Read and write");
    }

    private List<ItemResponse> transaction(String... statements) {
        return client.executeTransaction(run -> run.transactStatements(Stream.of(statements)
                        .map(each -> ParameterizedStatement.builder()
                                .statement(sql(each))
                                .build())
                        .toList()))
                .responses();
    }

    @Test
    void invalidStatementsAreValidationErrors() {
        Map<String, String> problems = Map.of(
                "DROP TABLE @t",
                "Expected data manipulation",
                "SELECT * FROM @t WHERE id = ?",
                "Number of parameters",
                "SELECT * FROM @t LIMIT 1",
                "well formed",
                "SELECT * FROM @t ORDER BY edition",
                "ORDER BY",
                "SELECT * FROM @t.absent",
                "specified index",
                "UPDATE @t SET v = 1 WHERE id = 'a'",
                "mandatory equality",
                "DELETE FROM @t WHERE id = 'a' AND edition = '1' RETURNING ALL NEW *",
                "Only RETURNING ALL OLD",
                "INSERT INTO @t VALUE {'id': 'a', 'edition': '1', 'v': <<'x', 'x'>>}",
                "repeated",
                "SELECT * FROM @t WHERE " + "(".repeat(4000),
                "nested",
                "SELECT * FROM @t" + " ".repeat(8192),
                "8192");

        problems.forEach((statement, problem) -> assertThatThrownBy(() -> run(statement))
                .hasMessageContaining(problem)
                .isInstanceOfSatisfying(
                        DynamoDbException.class,
                        failure -> assertThat(failure.awsErrorDetails().errorCode())
                                .isEqualTo("ValidationException")));
        rig.assertNothingWritten();
    }
}
