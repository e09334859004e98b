package dev.outsize.it.incremental;

import static dev.outsize.it.incremental.Chats.KEY;
import static dev.outsize.it.incremental.Chats.messages;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.InvalidCursorException;
import dev.outsize.ListAttribute;
import dev.outsize.ListPage;
import dev.outsize.Rule;
import dev.outsize.testkit.LocalServersExtension;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.enhanced.dynamodb.Key;

@ExtendWith(LocalServersExtension.class)
class PagesTest {
    private static final Rule CAPPED = Rule.split().keepLast(30);

    @AutoClose
    private final Chats chats = new Chats();

    static Stream<Rule> everyKindOfList() {
        return Stream.of(null, Rule.compressed(), Rule.split().incremental(), CAPPED);
    }

    @ParameterizedTest
    @MethodSource("everyKindOfList")
    void pagesCoverTheListOnceInBothDirectionsWhileItGrows(Rule rule) {
        ListAttribute<String> list = chats.list(rule);
        String empty = list.latest(KEY, 5).end();
        messages(0, 20).forEach(each -> list.append(KEY, List.of(each)));

        ListPage<String> newest = list.latest(KEY, 6);
        List<String> seen = new ArrayList<>(newest.elements());
        for (ListPage<String> page = newest; page.hasBefore(); ) {
            list.append(KEY, List.of("later"));
            page = list.before(KEY, page.start(), 6);
            seen.addAll(0, page.elements());
        }

        assertThat(seen).isEqualTo(messages(0, 20));
        assertThat(newest.firstIndex()).isEqualTo(14);
        assertThat(list.after(KEY, newest.end(), 99).elements()).containsExactly("later", "later", "later");
        assertThat(list.after(KEY, empty, 2).elements())
                .isEqualTo(list.earliest(KEY, 2).elements())
                .isEqualTo(messages(0, 2));
    }

    @Test
    void aCursorKeepsItsPlaceUnderCapsDropsAndReplacements() {
        ListAttribute<String> list = chats.list(CAPPED);
        list.append(KEY, messages(0, 30));
        ListPage<String> page = list.latest(KEY, 10);

        list.append(KEY, messages(30, 35));
        chats.update(CAPPED, "REMOVE v[0], v[1]");
        list.replace(KEY, 13, messages(20, 21).get(0), "edited");
        assertThat(list.before(KEY, page.start(), 99).elements()).isEqualTo(messages(7, 20));

        list.append(KEY, messages(35, 63));
        ListPage<String> next = list.after(KEY, page.end(), 2);
        assertThat(next.elements()).isEqualTo(messages(33, 35));
        assertThat(next.missed()).isEqualTo(3);
        assertThat(list.before(KEY, page.start(), 5).elements()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("everyKindOfList")
    void aCursorThatHasLostItsPlaceOrItsListIsRefused(Rule rule) {
        ListAttribute<String> list = chats.list(rule);
        list.append(KEY, messages(0, 20));
        String cursor = list.earliest(KEY, 10).end();
        assertThatThrownBy(() -> list.after(
                        Key.builder().partitionValue("b").sortValue("1").build(), cursor, 1))
                .hasMessageContaining("another list");
        assertThatThrownBy(() -> list.after(KEY, cursor.substring(1), 1)).isInstanceOf(InvalidCursorException.class);

        chats.update(rule, "REMOVE v[3]");

        assertThatThrownBy(() -> list.before(KEY, cursor, 5))
                .isInstanceOf(InvalidCursorException.class)
                .hasMessageContaining("lost its place");
    }

    @Test
    void aListOverTheReadersMaximumIsReadInSlicesAndAsAStream() {
        List<String> all = messages(0, 1_500);
        chats.list(Rule.split().incremental()).append(KEY, all);
        ListAttribute<String> small =
                chats.listOf(chats.builder(null).maxItemSize(50_000).build());

        assertThat(small.size(KEY)).isEqualTo(1_500);
        assertThat(small.last(KEY, 3))
                .isEqualTo(small.latest(KEY, 3).elements())
                .isEqualTo(messages(1_497, 1_500));
        assertThatThrownBy(() -> small.range(KEY, 0, 1_500)).hasMessageContaining("maxItemSize");
        assertThat(small.stream(KEY)).isEqualTo(all);
        chats.proxy.reset();
        assertThat(small.stream(KEY).findFirst()).contains(all.get(0));
        assertThat(chats.proxy.requests()).hasSize(2);
    }
}
