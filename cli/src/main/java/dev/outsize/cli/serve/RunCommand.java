package dev.outsize.cli.serve;

import dev.outsize.cli.output.Json;
import dev.outsize.gateway.Gateway;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = {
            "Run a program whose DynamoDB items may pass 400 KB.",
            "It starts a gateway for that program alone, and passes on its input, output, signals and exit code."
        },
        footerHeading = "%nExample:%n",
        footer = "  outsize run --bucket my-bucket -- python app.py")
public final class RunCommand extends GatewayCommand {
    /** As in a shell. */
    private static final int CANNOT_RUN = 127;

    @Parameters(paramLabel = "PROGRAM", arity = "1..*", description = "The program and its arguments.")
    List<String> program = new ArrayList<>();

    @Override
    int port() {
        return 0;
    }

    @Override
    @Nullable
    String token() {
        return null;
    }

    @Override
    int serve(Gateway gateway, String region) throws InterruptedException {
        ProcessBuilder command = new ProcessBuilder(program).inheritIO();
        Map<String, String> variables = command.environment();
        variables.put("AWS_ENDPOINT_URL_DYNAMODB", gateway.endpoint().toString());
        // Otherwise the program would go straight to DynamoDB, and could destroy packed values.
        variables.put("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "false");
        for (String name : List.of("AWS_REGION", "AWS_DEFAULT_REGION")) {
            variables.put(name, region);
        }
        // A proxy would see the token, and could not reach the gateway.
        String direct = variables.getOrDefault("no_proxy", variables.getOrDefault("NO_PROXY", ""));
        for (String name : List.of("no_proxy", "NO_PROXY")) {
            variables.put(name, direct.equals("*") ? direct : direct + (direct.isEmpty() ? "" : ",") + "127.0.0.1");
        }

        CompletableFuture<Process> started = new CompletableFuture<>();
        Signals.handle(List.of("INT", "TERM", "HUP", "USR1"), signal -> Signals.send(signal, started.join()));
        try {
            started.complete(command.start());
        } catch (IOException e) {
            invocation.terminal.warn("outsize: " + Json.quote(program.get(0))
                    + " cannot be run. Check its name, its permissions and the PATH.");
            return CANNOT_RUN;
        }
        return started.join().waitFor();
    }
}
