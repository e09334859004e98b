package dev.outsize.it.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.ListAttribute;
import dev.outsize.ListPage;
import dev.outsize.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

class EmptyListCursorTest {
    @Test
    void aCursorFromBeforeTheFirstAppendCountsWhatTheCapDropped() {
        try (Chats chats = new Chats()) {
            ListAttribute<String> list = chats.list(Rule.split().keepLast(3));
            String cursor = list.latest(Chats.KEY, 1).end();
            Chats.messages(0, 5).forEach(message -> list.append(Chats.KEY, List.of(message)));

            ListPage<String> page = list.after(Chats.KEY, cursor, 10);

            assertThat(page.elements()).isEqualTo(Chats.messages(2, 5));
            assertThat(page.missed()).isEqualTo(2);
        }
    }
}
