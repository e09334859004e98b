package dev.outsize.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.outsize.benchmarks.corpus.Corpus;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;

/** A chat of 500 turns through LangChain's own history class. Each turn has two messages of 1,000 bytes. */
final class LangChainChat {
    private static final String SCRIPT = """
    const { DynamoDBChatMessageHistory } = require("@langchain/community/stores/message/dynamodb");
    const history = new DynamoDBChatMessageHistory({ tableName: process.argv[1], sessionId: "chat", sortKey: "sort",
      key: { id: { S: "chat" }, sort: { S: "1" } } });
    let units = 0, turns = 0;
    history.client.middlewareStack.add(next => async call => {
      call.input.ReturnConsumedCapacity = "TOTAL";
      const reply = await next(call);
      units += reply.output.ConsumedCapacity.CapacityUnits;
      return reply;
    }, { step: "initialize" });
    console.error = () => {};
    const text = require("fs").readFileSync(0);
    const message = n => text.subarray(1000 * n, 1000 * (n + 1)).toString();
    (async () => {
      for (; turns < 500; turns++) {
        await history.addUserMessage(message(2 * turns));
        await history.addAIMessage(message(2 * turns + 1));
      }
    })().catch(() => {}).then(() => console.log(`${Math.round(units)} units for ${turns} turns`));
    """;

    private LangChainChat() {}

    static String run(URI endpoint, String table, Corpus corpus) throws IOException {
        ProcessBuilder node =
                new ProcessBuilder("node", "-e", SCRIPT, table).redirectError(ProcessBuilder.Redirect.DISCARD);
        GatewayProcess.local(node, endpoint)
                .put("NODE_PATH", System.getProperty("user.home") + "/.cache/outsize/clients/node_modules");
        Process chat = node.start();
        try (OutputStream in = chat.getOutputStream()) {
            in.write(corpus.text(1_000_000).getBytes(UTF_8));
        }
        return requireNonNull(chat.inputReader(UTF_8).readLine(), "Run examples/gateway/install-clients first");
    }
}
