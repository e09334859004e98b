package dev.outsize.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.outsize.cli.output.Json;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.LocalServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** The published policy allows every request that an export makes, and nothing else. */
class ExportPolicyTest {
    private final LocalServers servers = LocalServers.shared();
    private final Set<Access> needed = new HashSet<>();

    private record Access(String action, String resource) {
        boolean allows(Access need) {
            return action.equals(need.action)
                    && (resource.endsWith("*")
                            ? need.resource.startsWith(resource.replace("*", ""))
                            : resource.equals(need.resource));
        }
    }

    @Test
    void theExportsPolicyFitsItsRequests(@TempDir Path root) throws IOException {
        String exports = servers.createBucket();
        String output = " --overwrite --output s3://" + exports + "/items/all.jsonl";
        for (boolean withPartsTable : List.of(false, true)) {
            Products products = new Products(withPartsTable);
            products.putWhole("a");
            products.export(root, "full", products.table);
            ExportFiles.upload(root, exports);
            try (FaultProxy dynamoDb = FaultProxy.forDynamoDb(servers);
                    FaultProxy s3 = FaultProxy.forS3(servers)) {
                Map<String, String> proxies = Map.of(
                        "AWS_ENDPOINT_URL",
                        dynamoDb.endpoint().toString(),
                        "AWS_ENDPOINT_URL_S3",
                        s3.endpoint().toString());
                Run.with(proxies, products.live() + output).exits(0);
                if (!withPartsTable) {
                    Run.with(proxies, products.from("s3://" + exports + "/AWSDynamoDB/full") + output)
                            .exits(0);
                    AttributeValue large = Products.noise(1, 7 << 20);
                    products.put("large", Map.of("object", large));
                    Run.with(proxies, products.live() + output).exits(0);
                    assertThat(servers.s3()
                                    .getObjectAsBytes(get -> get.bucket(exports).key("items/all.jsonl"))
                                    .asUtf8String()
                                    .contains(Json.base64(large.b())))
                            .isTrue();
                    s3.always("UploadPart", Fault.error(403, "AccessDenied"));
                    Run.with(proxies, products.live() + output).exits(3);
                }
                dynamoDb.requests()
                        .forEach(request -> needed.add(new Access(
                                "dynamodb:" + request.operation(),
                                "arn:aws:dynamodb:us-east-1:123456789012:table/"
                                        + (request.body().contains('"' + products.table + '"')
                                                ? "products"
                                                : "products-parts"))));
                s3.requests()
                        .forEach(request -> needed.add(new Access(
                                actionOf(request.operation()),
                                "arn:aws:s3:::"
                                        + request.target()
                                                .substring(1)
                                                .replaceFirst("/?\\?.*", "")
                                                .replace(products.bucket, "my-bucket")
                                                .replace(exports, "my-exports")
                                                .replace(products.table, "products"))));
            }
        }
        // S3 says that an object is missing only to a caller who may list its bucket.
        needed.add(new Access("s3:ListBucket", "arn:aws:s3:::my-bucket"));
        // The check of the stores goes without this if it is denied, as it does under the read-only policy.
        assertThat(needed.remove(new Access("s3:ListBucketVersions", "arn:aws:s3:::my-bucket")))
                .isTrue();

        List<Access> grants = grants();
        assertThat(needed).allMatch(need -> grants.stream().anyMatch(grant -> grant.allows(need)), "is allowed");
        assertThat(grants).allMatch(grant -> needed.stream().anyMatch(grant::allows), "is needed");
    }

    private static String actionOf(String operation) {
        return "s3:"
                + switch (operation) {
                    case "ListObjectsV2" -> "ListBucket";
                    case "ListObjectVersions" -> "ListBucketVersions";
                    case "HeadObject" -> "GetObject";
                    case "CreateMultipartUpload", "UploadPart", "CompleteMultipartUpload" -> "PutObject";
                    default -> operation;
                };
    }

    private static List<Access> grants() throws IOException {
        List<Access> grants = new ArrayList<>();
        JsonElement policy = JsonParser.parseString(Files.readString(Path.of("..", "docs", "iam", "export.json")));
        for (JsonElement element : policy.getAsJsonObject().getAsJsonArray("Statement")) {
            JsonObject statement = element.getAsJsonObject();
            assertThat(statement.keySet()).containsOnly("Sid", "Effect", "Action", "Resource");
            assertThat(statement.get("Effect").getAsString()).isEqualTo("Allow");
            statement
                    .getAsJsonArray("Action")
                    .forEach(action -> grants.add(new Access(
                            action.getAsString(), statement.get("Resource").getAsString())));
        }
        return grants;
    }
}
