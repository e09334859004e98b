package dev.outsize.it.iam;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

/** One of the policies that the docs publish. It may use no more of IAM's language than is evaluated here. */
record Policy(List<Access> grants) {

    static Policy read(String name) throws IOException {
        JsonNode policy = JsonNode.parser().parse(Files.readString(Path.of("..", "docs", "iam", name + ".json")));
        List<Access> grants = new ArrayList<>();
        for (JsonNode node : policy.asObject().get("Statement").asArray()) {
            var statement = node.asObject();
            assertThat(statement).containsOnlyKeys("Sid", "Effect", "Action", "Resource");
            assertThat(statement.get("Effect").asString()).isEqualTo("Allow");
            for (JsonNode action : statement.get("Action").asArray()) {
                grants.add(
                        new Access(action.asString(), statement.get("Resource").asString()));
            }
        }
        return new Policy(grants);
    }

    void assertAllowsExactly(Collection<Access> needed) {
        SoftAssertions.assertSoftly(softly -> {
            softly.assertThat(needed.stream().filter(need -> grants.stream().noneMatch(grant -> allows(grant, need))))
                    .as("needed, but not allowed")
                    .isEmpty();
            // Only a transaction needs that action, and the server of these tests has none.
            softly.assertThat(grants.stream()
                            .filter(grant -> !grant.action().equals("dynamodb:ConditionCheckItem"))
                            .filter(grant -> needed.stream().noneMatch(need -> allows(grant, need))))
                    .as("allowed, but never needed")
                    .isEmpty();
        });
    }

    private static boolean allows(Access grant, Access need) {
        String pattern = grant.resource();
        return grant.action().equals(need.action())
                && (pattern.endsWith("*")
                        ? need.resource().startsWith(pattern.substring(0, pattern.length() - 1))
                        : need.resource().equals(pattern));
    }
}
