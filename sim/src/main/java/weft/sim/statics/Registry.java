package weft.sim.statics;

import java.lang.constant.Constable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Machine;

/** A renewed collection or map of the JDK's. It inherits what the test, or another class's initialiser, has added to the real one. */
final class Registry {
    /** The initialisers that are running again in one run, and the registries that they have read. */
    private static final class Renewals {
        int underWay;
        final List<Registry> read = new ArrayList<>();
    }

    private final Object real;
    private final Object own;
    private final Collection<Object> members;
    private final List<Object> inherited = new ArrayList<>();
    private int realSize;
    private @Nullable List<Object> beforeRenewal;

    private Registry(Object real, Object own) {
        this.real = real;
        this.own = own;
        this.members = membersOf(own);
        this.realSize = members.size();
    }

    /** Empty for any other kind of object. Two fields that hold one collection have one registry. */
    static Stream<Registry> of(Machine machine, @Nullable Object real, @Nullable Object own) {
        return (own instanceof Collection || own instanceof Map)
                        && real != null
                        && own.getClass().getClassLoader() == null
                        && own.getClass().isInstance(real)
                ? Stream.of(machine.locals().get(own, () -> new Registry(real, own)))
                : Stream.empty();
    }

    /** Runs an initialiser again. What that adds to another class's registry replaces what the real one had put there. */
    static void withoutRepeats(Machine machine, Runnable initialiser) {
        Renewals renewals = machine.locals().get(Renewals.class, Renewals::new);
        renewals.underWay++;
        try {
            initialiser.run();
        } finally {
            renewals.underWay--;
            renewals.read.forEach(Registry::dropRepeats);
            renewals.read.clear();
        }
    }

    /** For each read of its field. */
    void catchUp(Machine machine) {
        if (membersOf(real).size() > realSize) {
            inherit();
        }
        if (!inherited.isEmpty() && beforeRenewal == null) {
            Renewals renewals = machine.locals().get(Renewals.class, Renewals::new);
            if (renewals.underWay > 0) {
                beforeRenewal = new ArrayList<>(members);
                renewals.read.add(this);
            }
        }
    }

    @SuppressWarnings("unchecked") // Both are values of one field.
    private void inherit() {
        List<Object> all = new ArrayList<>(membersOf(real));
        boolean isUnique = members instanceof Set;
        try {
            for (Object member : all.subList(isUnique ? 0 : realSize, all.size())) {
                if (isUnique && members.contains(member)) {
                    continue;
                }
                if (real instanceof Map<?, ?> entries) {
                    ((Map<Object, Object>) own).put(member, entries.get(member));
                } else {
                    members.add(member);
                }
                inherited.add(member);
                if (beforeRenewal != null) {
                    beforeRenewal.add(member);
                }
            }
        } catch (UnsupportedOperationException _) {
            // It is a view of another field.
        }
        realSize = all.size();
    }

    private void dropRepeats() {
        List<Object> added = new ArrayList<>(members);
        Objects.requireNonNull(beforeRenewal).forEach(added::remove);
        beforeRenewal = null;
        for (Object member : added) {
            int place = placeOfOriginal(member);
            Object original = place < 0 ? null : inherited.remove(place);
            if (original != null && members instanceof List<Object> list && list.contains(original)) {
                list.remove(list.lastIndexOf(member));
                list.set(list.indexOf(original), member);
            } else if (original != null) {
                members.remove(original);
            }
        }
    }

    /** Among the inherited: an equal one or, for what is equal only to itself, the first of its class. */
    private int placeOfOriginal(@Nullable Object member) {
        if (member == null || member instanceof Constable || inherited.contains(member)) {
            return inherited.indexOf(member);
        }
        return IntStream.range(0, inherited.size())
                .filter(i -> inherited.get(i) != null && Inheritance.isAlike(inherited.get(i), member))
                .findFirst()
                .orElse(-1);
    }

    @SuppressWarnings("unchecked")
    private static Collection<Object> membersOf(Object container) {
        return (Collection<Object>) (container instanceof Map<?, ?> map ? map.keySet() : container);
    }
}
