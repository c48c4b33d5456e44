package weft.sim.statics;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.classes.ClassPath;
import weft.sim.machine.Machine;
import weft.sim.machine.Strand;
import weft.sim.rewrite.Rewriter;

/** Keeps one run's inherited settings and collections in step with the initialisers that change them, as plug-ins do in a registry. */
public final class Renewals {
    private static final AtomicInteger CLASSES_INITIALISED = new AtomicInteger();

    /** An initialiser that is running again, with what the collections held before. */
    private record Renewal(
            Class<?> owner, Strand renewer, Map<InheritedCollection, List<Member>> watched, List<Runnable> postponed) {}

    private static final class Setting {
        private final Supplier<@Nullable Object> real;
        private final Runnable adoptAgain;
        private @Nullable Object seen;

        Setting(Supplier<@Nullable Object> real, Runnable adoptAgain) {
            this.real = real;
            this.adoptAgain = adoptAgain;
            this.seen = real.get();
        }

        void catchUp() {
            Object now = real.get();
            if (!Member.areSame(now, seen)) {
                seen = now;
                adoptAgain.run();
            }
        }
    }

    private final Machine machine;
    private final Rewriter rewriter;
    private final List<InheritedCollection> collections = new ArrayList<>();
    private final List<Setting> settings = new ArrayList<>();
    private final List<Renewal> underWay = new ArrayList<>();
    private boolean hasRepeatedCount;
    private int classesSeen = CLASSES_INITIALISED.get();

    /** How often a collection or an array has got other members than its initialiser gives it. */
    int changes;

    private Renewals(Machine machine, Rewriter rewriter) {
        this.machine = machine;
        this.rewriter = rewriter;
    }

    static Renewals of(Machine machine, Rewriter rewriter) {
        return machine.locals().get(Renewals.class, () -> new Renewals(machine, rewriter));
    }

    /** For the end of every real initialiser, in any run or outside. */
    public static void countInitialiser() {
        CLASSES_INITIALISED.incrementAndGet();
    }

    void renew(Class<?> owner, Runnable initialiser, Runnable inherit) {
        Renewal renewal = new Renewal(owner, machine.running(), new LinkedHashMap<>(), new ArrayList<>());
        underWay.add(renewal);
        try {
            collections.forEach(collection -> watch(collection, renewal));
            initialiser.run();
            new LinkedHashMap<>(renewal.watched).forEach(InheritedCollection::dropRepeats);
            inherit.run();
        } finally {
            underWay.removeIf(each -> Member.areSame(each, renewal));
        }
        renewal.postponed.forEach(Runnable::run);
    }

    void noteRepeatedCount() {
        hasRepeatedCount = true;
    }

    /** Whether a repeated statement has added to a count that already includes its first pass. */
    boolean hasRepeatedCount() {
        return hasRepeatedCount;
    }

    boolean isCallerRenewing() {
        return callers().findAny().isPresent();
    }

    void add(InheritedCollection collection) {
        collections.add(collection);
        collection.fill();
    }

    /** An initialiser that changes the real setting does so only in the run that loads its class. Later runs begin with its value. */
    void follow(Supplier<@Nullable Object> real, Runnable adoptAgain) {
        settings.add(new Setting(real, adoptAgain));
    }

    void catchUp() {
        int classes = CLASSES_INITIALISED.get();
        if (classes != classesSeen) {
            classesSeen = classes;
            machine.withoutSwitches(() -> {
                List.copyOf(collections).forEach(InheritedCollection::catchUp);
                List.copyOf(settings).forEach(Setting::catchUp);
            });
        }
    }

    /** Lets the members' classes list their own objects first, so that those need no copies. */
    void afterClassesOf(List<Member> members, Runnable merge) {
        List<Class<?>> classes = new ArrayList<>();
        members.stream()
                .flatMap(member -> Stream.of(member.key(), member.value()))
                .filter(Objects::nonNull)
                .map(this::makerOf)
                .filter(type -> type.getClassLoader() != null && !type.isHidden() && !classes.contains(type))
                .forEachOrdered(classes::add);
        classes.forEach(type -> Copy.renewIfMain(machine, type, rewriter));
        callers()
                .filter(renewal -> classes.contains(renewal.owner))
                .findFirst()
                .ifPresentOrElse(renewal -> renewal.postponed.add(merge), merge);
    }

    /** For a lambda, that is the class which its name begins with. */
    private Class<?> makerOf(Object member) {
        Class<?> type = member instanceof Enum<?> constant ? constant.getDeclaringClass() : member.getClass();
        return type.isHidden() && type.getClassLoader() != null
                ? machine.apart(() -> ClassPath.of(type.getClassLoader())
                        .load(type.getName().split("\\$\\$Lambda", 2)[0])
                        .orElse(type))
                : type;
    }

    void watch(InheritedCollection collection) {
        callers().forEach(renewal -> watch(collection, renewal));
    }

    private static void watch(InheritedCollection collection, Renewal renewal) {
        List<Member> members = collection.membersToWatch();
        if (members != null) {
            renewal.watched.put(collection, members);
        }
    }

    private Stream<Renewal> callers() {
        return underWay.stream().filter(renewal -> renewal.renewer.equals(machine.running()));
    }
}
