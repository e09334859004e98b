package dev.outsize.internal.cleanup;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.internal.cleanup.Items.Pointers;
import dev.outsize.internal.cleanup.Policy.Verdict;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.store.Doubt;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.PartStore;
import dev.outsize.internal.store.Survey;
import dev.outsize.internal.task.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides the fate of a batch of parts whose leases have run out, and carries it out.
 *
 * <p>Each step takes a list of parts and hands on those for which it succeeded. The others are counted as skipped or
 * failed there and then, so no doubt or failure can reach a later step.
 */
final class Judge<A> {
    private final Run run;
    private final Tally tally;
    private final PartStore<A> store;
    private final Survey<A> survey;
    private final Items items;
    private final Policy policy;
    private final Lineage lineage;
    private final DeletionCheck check;
    private final Remover<A> remover;

    /** Starts afresh with each batch, since another range of keys may hold items of another kind. */
    private ReplySize replySize = new ReplySize();

    /** The items of the batch's parts that are in use. */
    private final Map<A, ItemKey> live = new HashMap<>();

    private record Linked<A>(ListedPart<A> part, ItemKey item) {}

    Judge(PartStore<A> store, Survey<A> survey, Items items, Policy policy, Lineage lineage, DeletionCheck check) {
        this.run = check.run();
        this.survey = survey;
        this.tally = run.tally();
        this.store = store;
        this.items = items;
        this.policy = policy;
        this.lineage = lineage;
        this.check = check;
        this.remover = new Remover<>(run, store);
    }

    /** About the most capacity that settling a part can take. */
    double unitsFor(ListedPart<A> part) {
        boolean mayGo = policy.decide(false, part) == Verdict.DELETE;
        return items.unitsPerItem()
                + 1
                + (mayGo ? part.data().stream().mapToLong(store::unitsToDelete).sum() : 0);
    }

    void settle(List<ListedPart<A>> batch) {
        replySize = new ReplySize();
        Map<ItemKey, Pointers> found = new ConcurrentHashMap<>();
        List<ListedPart<A>> present =
                batch.stream().filter(part -> !part.isGone()).toList();
        List<Linked<A>> condemned = withSoundMarks(judge(link(glance(present), found), found));
        // Marking took time, so the items are read once more.
        delete(judge(condemned, read(condemned)).stream().map(Linked::part).toList());

        remover.tidy(batch.stream().filter(ListedPart::isGone).toList())
                .forEach(part -> tally.countStrayMarks(part.marks().size()));
        if (!run.dryRun()) {
            run.await(run.attempt("Saving items' keys in " + store.location(), survey.learn(present, live)));
        }
        live.clear();
    }

    /**
     * Counts as live the unmarked parts that their presumed items point at, and returns the others. The read need not be
     * consistent: to take a part for live only puts its removal off.
     */
    private List<ListedPart<A>> glance(List<ListedPart<A>> parts) {
        Map<Object, ItemKey> presumed = new HashMap<>();
        run.await(run.attempt("Recalling items' keys in " + store.location(), survey.presume(parts)))
                .orElse(Map.of())
                .forEach((address, item) -> presumed.put(store.itemPrefix(address), item));
        List<Linked<A>> likely = parts.stream()
                .filter(part -> part.markedAt() == null)
                .flatMap(part -> Stream.ofNullable(presumed.get(store.itemPrefix(part.address())))
                        .map(item -> new Linked<>(part, item)))
                .toList();
        Map<ItemKey, Pointers> found = read(likely, policy.writersStopped());
        for (Linked<A> linked : likely) {
            if (found.getOrDefault(linked.item(), Pointers.NONE)
                    .ids()
                    .contains(linked.part().id())) {
                sawInUse(linked);
                tally.count(Count.LIVE, linked.part());
            }
        }
        return parts.stream().filter(part -> !live.containsKey(part.address())).toList();
    }

    private void sawInUse(Linked<A> linked) {
        live.put(linked.part().address(), linked.item());
        tally.coverage().sawLivePartIn(store.place());
    }

    /** Leaves a part whose listed mark is out of date for a later pass. */
    private List<Linked<A>> withSoundMarks(List<Linked<A>> parts) {
        Optional<Set<A>> stale = run.await(run.attempt(
                "Reading marks in " + store.location(),
                run.paced(
                        store,
                        survey.withStaleMarks(parts.stream().map(Linked::part).toList()))));
        List<Linked<A>> sound = new ArrayList<>();
        for (Linked<A> linked : parts) {
            if (stale.isEmpty()) {
                tally.count(Count.FAILED, linked.part());
            } else if (stale.get().contains(linked.part().address())) {
                tally.count(Count.WAITING, linked.part());
            } else {
                sound.add(linked);
            }
        }
        return sound;
    }

    /**
     * Finds and reads each part's item. Where the addresses show that several parts belong to one item, only the first
     * one's back-link is read, which saves a request for each of the others that the item points at. A part that the item
     * does not point at may be deleted, so its own back-link is always read.
     */
    private List<Linked<A>> link(List<ListedPart<A>> parts, Map<ItemKey, Pointers> found) {
        Map<Object, ListedPart<A>> firstOfItem = new LinkedHashMap<>();
        List<ListedPart<A>> others = new ArrayList<>();
        for (ListedPart<A> part : parts) {
            if (firstOfItem.putIfAbsent(store.itemPrefix(part.address()), part) != null) {
                others.add(part);
            }
        }
        List<Linked<A>> linked = new ArrayList<>(follow(List.copyOf(firstOfItem.values())));
        found.putAll(read(linked));
        Map<Object, ItemKey> itemByPrefix = new HashMap<>();
        linked.forEach(each -> itemByPrefix.put(store.itemPrefix(each.part().address()), each.item()));

        List<ListedPart<A>> unexplained = new ArrayList<>();
        for (ListedPart<A> part : others) {
            ItemKey item = itemByPrefix.get(store.itemPrefix(part.address()));
            if (item != null && found.getOrDefault(item, Pointers.NONE).ids().contains(part.id())) {
                linked.add(new Linked<>(part, item));
            } else {
                unexplained.add(part);
            }
        }
        List<Linked<A>> followed = follow(unexplained);
        found.putAll(read(followed.stream()
                .filter(each -> !found.containsKey(each.item()))
                .toList()));
        linked.addAll(followed);
        return linked;
    }

    private List<Linked<A>> follow(List<ListedPart<A>> parts) {
        return forEach(
                parts,
                run.settings().concurrency(),
                "Reading a back-link in ",
                part -> Task.defer(() -> store.itemOf(part, check.owner().ownership()))
                        .recover(FormatException.class, problem -> {
                            throw Doubt.of(problem, SkipReason.BAD_BACK_LINK);
                        })
                        .map(item -> new Linked<>(part, item)));
    }

    private Map<ItemKey, Pointers> read(List<Linked<A>> parts) {
        return read(parts, true);
    }

    /** What the parts' items point at. It has none of them if the read failed. */
    private Map<ItemKey, Pointers> read(List<Linked<A>> parts, boolean consistent) {
        if (parts.isEmpty()) {
            return Map.of();
        }
        Set<ItemKey> keys = parts.stream().map(Linked::item).collect(Collectors.toSet());
        return run.await(run.attempt(
                        "Reading the items of parts in " + store.location(),
                        run.paced(items.read(keys, consistent, replySize))))
                .orElse(Map.of());
    }

    /**
     * Reads an item's short parts before any other part of it counts as unused, since they may point at that one. An
     * item for which this fails is taken out of those found.
     */
    private void lookDeeper(List<Linked<A>> parts, Map<ItemKey, Pointers> found) {
        List<ItemKey> keys = parts.stream()
                .filter(linked -> {
                    Pointers pointers = found.getOrDefault(linked.item(), Pointers.NONE);
                    return !pointers.unopened().isEmpty()
                            && !pointers.ids().contains(linked.part().id());
                })
                .map(Linked::item)
                .distinct()
                .toList();
        run.await(Task.each(
                keys,
                run.isLimited() ? 1 : run.settings().concurrency(),
                key -> run.attempt(
                                "Reading the short parts of an item", run.paced(items.open(found, key, value -> true)))
                        .map(opened -> {
                            if (opened.isEmpty()) {
                                found.remove(key);
                            }
                            return key;
                        })));
    }

    /** Carries out every verdict but deletion. Returns the parts that are due for that. */
    private List<Linked<A>> judge(List<Linked<A>> parts, Map<ItemKey, Pointers> found) {
        lookDeeper(parts, found);
        List<ListedPart<A>> toMark = new ArrayList<>();
        List<ListedPart<A>> toUnmark = new ArrayList<>();
        List<Linked<A>> toDelete = new ArrayList<>();
        for (Linked<A> linked : parts) {
            ListedPart<A> part = linked.part();
            Pointers pointers = found.get(linked.item());
            if (pointers == null) {
                tally.count(Count.FAILED, part);
                continue;
            }
            boolean inUse = pointers.ids().contains(part.id());
            if (inUse) {
                sawInUse(linked);
            } else if (pointers.doubt() != null) {
                tally.skip(pointers.doubt(), part.amount());
                continue;
            } else if (store.isShared()) {
                lineage.requireOwn(part, store.location());
            }
            switch (policy.decide(inUse, part)) {
                case LIVE -> tally.count(Count.LIVE, part);
                case WAIT -> tally.count(Count.WAITING, part);
                case KEEP_FOR_BACKUP -> tally.count(Count.KEPT_FOR_BACKUPS, part);
                case UNMARK -> toUnmark.add(part);
                case MARK -> toMark.add(part);
                case DELETE -> toDelete.add(linked);
            }
        }
        mark(toMark).forEach(part -> tally.count(Count.MARKED, part));
        toUnmark.forEach(part -> tally.count(Count.LIVE, part));
        remover.unmark(toUnmark).forEach(part -> tally.count(Count.UNMARKED, part));
        return toDelete;
    }

    private List<ListedPart<A>> mark(List<ListedPart<A>> parts) {
        // Taken after the read: until then the parts may have been in use, and the retention counts from here.
        Instant now = run.now();
        return run.dryRun()
                ? parts
                : forEach(
                        parts,
                        run.concurrencyOfWrites(store),
                        "Marking a part in ",
                        part -> run.paced(store, store.mark(part.address(), now))
                                .map(done -> part));
    }

    private void delete(List<ListedPart<A>> parts) {
        if (parts.isEmpty()) {
            return;
        }
        run.await(run.pace().keepToRate());
        Optional<Boolean> allowed = check.allowsDeletes();
        if (allowed.isEmpty()) {
            parts.forEach(part -> tally.count(Count.FAILED, part));
        } else if (allowed.get()) {
            Set<ListedPart<A>> gone = Set.copyOf(remover.delete(parts));
            parts.forEach(part -> tally.count(gone.contains(part) ? Count.DELETED : Count.FAILED, part));
        } else {
            // With no retention they come here unmarked, and a later run may have one.
            parts.stream().filter(part -> part.markedAt() != null).forEach(part -> tally.count(Count.HELD, part));
            mark(parts.stream().filter(part -> part.markedAt() == null).toList())
                    .forEach(part -> tally.count(Count.HELD, part));
        }
    }

    /** Takes a step for each part side by side. Returns the results of those that met no doubt or failure. */
    private <T> List<T> forEach(
            List<ListedPart<A>> parts, int concurrency, String activity, Function<ListedPart<A>, Task<T>> step) {
        Task<List<Optional<T>>> results = Task.each(
                parts,
                concurrency,
                part -> step.apply(part).map(Optional::of).recover(RuntimeException.class, failure -> {
                    if (failure instanceof Doubt doubt) {
                        tally.skip(doubt.reason(), part.amount());
                    } else {
                        run.fail(activity + store.location(), failure);
                        tally.count(Count.FAILED, part);
                    }
                    return Task.of(Optional.empty());
                }));
        return run.await(results).stream().flatMap(Optional::stream).toList();
    }
}
