package dev.outsize.cli;

import static dev.outsize.cli.Products.noise;
import static dev.outsize.cli.Run.outsize;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EraseCommandTest {
    private final Products products = new Products(false);
    private final String on = " --table " + products.table + " --bucket " + products.bucket;
    private final String erase = "erase --yes" + on;

    @Test
    void aKeyThatMatchesNothingGetsNoReceiptAndItsStrayCharacterIsNamed() {
        products.putWhole("p");
        int rows = products.rows(products.table).size();

        for (String flags : new String[] {" --sort-key 1", " --whole-partition", " --sort-key 1 --replaced"}) {
            Map.of(
                            "p\r", "ends with U+000D, carriage return",
                            "\uFEFFp", "starts with U+FEFF, a byte order mark",
                            "p\u00A0", "no-break space",
                            "\"p\"", "quotation mark",
                            "q", "Check the key")
                    .forEach((key, cause) -> outsize(erase + flags + " --partition-key", key)
                            .failsInOneLine(1, "Nothing was erased", cause));
        }
        outsize(erase + " --partition-key p --sort-key", "1 ").failsInOneLine(1, "--sort-key ends with U+0020");
        assertThat(products.rows(products.table)).hasSize(rows);
    }

    @Test
    void aKeyThatReallyEndsInASpaceIsErased() {
        products.putWhole("p ");

        outsize(erase + " --sort-key 1 --partition-key", "p ").exits(0).prints("1 item");
    }

    @Test
    void replacedKeepsTheItemAndIsUnfinishedWhileAWriteMayBeUnderWay() {
        String replaced = erase + " --replaced --partition-key p --sort-key 1";
        products.put("p", Map.of("object", noise(1, 5_000)));
        outsize(replaced).exits(0).prints("0 objects", "Kept: 1 item");
        products.put("p", Map.of("object", noise(2, 5_000)));

        outsize(replaced).exits(4).prints("Unfinished", "--writers-stopped");
        assertThat(outsize(replaced + " --json").json().get("repeatAfter").getAsString())
                .endsWith("Z");
        outsize(replaced + " --writers-stopped").exits(0).prints("1 object", "Kept: 1 item");

        assertThat(outsize("verify --json" + on).exits(0).number("affected")).isOne();
        outsize(erase + " --writers-stopped --partition-key p --sort-key 1").failsInOneLine(2, "needs --replaced");
    }
}
