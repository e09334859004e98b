package dev.outsize.cli.serve;

import dev.outsize.cli.output.ExitCode;
import dev.outsize.cli.output.Json;
import dev.outsize.gateway.Gateway;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Run a gateway through which programs in any language pass 400 KB.",
            "It listens on 127.0.0.1, and prints the endpoint to give them. The endpoint's path is a secret: OUTSIZE_TOKEN, or else a random one."
        },
        footerHeading = "%nExample:%n",
        footer = "  outsize serve --config outsize.yaml --port 8470")
public final class ServeCommand extends GatewayCommand {
    @Option(names = "--port", paramLabel = "N", order = 2, description = "Default: 8470. With 0, any that is free.")
    int port = 8470;

    @Override
    int port() {
        return port;
    }

    @Override
    @Nullable
    String token() {
        String token = invocation.environment.getOrDefault("OUTSIZE_TOKEN", "").strip();
        return token.isEmpty() ? null : token;
    }

    @Override
    int serve(Gateway gateway, String region) throws InterruptedException {
        CountDownLatch stop = new CountDownLatch(1);
        Signals.handle(List.of("INT", "TERM"), signal -> stop.countDown());
        // Whoever chose the token knows it, and a container's output goes to its log.
        String endpoint = token() == null
                ? gateway.endpoint().toString()
                : gateway.endpoint().resolve("/") + "$OUTSIZE_TOKEN";
        invocation.report(
                Json.object().with("endpoint", endpoint).with("region", region),
                List.of("AWS_ENDPOINT_URL_DYNAMODB=" + endpoint));
        stop.await();
        return ExitCode.SUCCESS.code;
    }
}
