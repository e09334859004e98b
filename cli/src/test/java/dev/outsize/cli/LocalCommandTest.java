package dev.outsize.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import dev.outsize.cli.output.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LocalCommandTest {
    record Announcement(Map<String, String> environment, List<String> commands) {}

    @Test
    @Timeout(300)
    void everySuggestedCommandWorksOnTheSampleData() throws IOException, InterruptedException {
        PipedWriter out = new PipedWriter();
        BufferedReader in = new BufferedReader(new PipedReader(out));
        Terminal terminal = new Terminal(
                new PrintWriter(out, true), new PrintWriter(new StringWriter()), OutputStream.nullOutputStream(), null);
        Thread local = new Thread(() -> new Outsize(terminal, Map.of()).run("local", "--json"));
        local.start();
        try {
            Gson gson = new Gson();
            Announcement announced = gson.fromJson(gson.newJsonReader(in), Announcement.class);
            StringBuilder printed = new StringBuilder();
            for (String command : announced.commands()) {
                printed.append(Run.with(announced.environment(), command.substring("outsize ".length()))
                        .exits(0)
                        .out());
            }
            assertThat(printed).contains("@Compressed", "40 rewritten").containsPattern("deleted +6 ");
        } finally {
            local.interrupt();
            local.join();
        }
    }
}
