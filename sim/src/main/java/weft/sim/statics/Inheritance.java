package weft.sim.statics;

import java.lang.constant.Constable;
import java.lang.reflect.Array;
import java.time.temporal.Temporal;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Machine;
import weft.sim.plans.Effects;
import weft.sim.plans.Effects.Use;
import weft.sim.plans.Scope;
import weft.sim.rewrite.Rewriter;
import weft.sim.statics.Shape.Kind;
import weft.sim.statics.Shape.Slot;

/**
 * Lets a run see how the test has set main code up, and still change nothing outside. It goes through a field's <em>real</em> value
 * beside the run's <em>own</em>, which the initialiser has just made again. Where both have an object of the same class, the run's takes over
 * the settings of the real one. What only the real value has is copied.
 */
final class Inheritance {
    private static final int DEEPEST = 200;

    private final Machine machine;
    private final Shapes shapes;
    private final Renewals renewals;
    private final OutsideChanges changes;
    private final Copier copier;

    /** Null for a run's. A host's also knows the counterparts in its run's. */
    private final @Nullable Inheritance outer;

    /** What stands for each real object. Hashing those is no part of the run, since only the first run would draw their codes. */
    private final IdentityHashMap<Object, Object> counterparts = new IdentityHashMap<>();

    private final Set<Object> paired;
    private int depth;

    private Inheritance(Machine machine, Renewals renewals, @Nullable Inheritance outer) {
        this.machine = machine;
        this.shapes = new Shapes(machine);
        this.renewals = renewals;
        this.changes = OutsideChanges.of(machine);
        this.copier = new Copier(machine, this);
        this.outer = outer;
        this.paired = outer == null ? Collections.newSetFromMap(new IdentityHashMap<>()) : outer.paired;
    }

    static Inheritance of(Machine machine, Scope scope, Rewriter rewriter) {
        Renewals renewals = Renewals.of(machine, rewriter);
        Inheritance ofRun = machine.locals().get(Inheritance.class, () -> new Inheritance(machine, renewals, null));
        return scope == Scope.HOST
                ? machine.running()
                        .host()
                        .locals()
                        .get(Inheritance.class, () -> new Inheritance(machine, renewals, ofRun))
                : ofRun;
    }

    /**
     * Returns what the run is to have in the place of {@code real}. A pool or a socket that only the real value has stays in its
     * place, where a use of it is refused with a message.
     */
    @Nullable
    Object adopt(@Nullable Object real, @Nullable Object own, Holder holder) {
        if (Member.areSame(real, own)) {
            return own;
        }
        if (real == null) {
            return replace(own, holder, () -> null);
        }
        Shape shape = shapes.of(real);
        if (real instanceof Number
                && shape.kind() == Kind.FIELDS
                && own != null
                && Member.areSame(counterpartOf(real), own)) {
            return own; // The run may have counted in it since.
        }
        noteIfCountsDiffer(real, own, holder);
        if (!holder.isFixed()) {
            if (shape.kind() == Kind.CONSTANT) {
                return adoptConstant(real, own, holder);
            }
            Object known = Objects.requireNonNullElse(counterpartOf(real), real);
            if (!Member.areSame(known, real) || belongsToTest(real)) {
                return Member.areSame(known, own) ? own : replace(own, holder, () -> known);
            }
        }
        if (own != null && shape.kind() == Kind.OPAQUE) {
            if (isChangedBySetUp(real, holder)) {
                return escapeWith(real, own, holder);
            }
            changes.noteIfFrameworkSets(holder, real);
        }
        depth++;
        try {
            return pairOrCopy(real, own, holder);
        } finally {
            depth--;
        }
    }

    private @Nullable Object adoptConstant(Object real, @Nullable Object own, Holder holder) {
        boolean isDrawn = holder.usesClockOrChance() && Shape.areAlike(real, own);
        if (shapes.areEqual(real, own) || (isDrawn && !changes.mayBeSetUp(holder))) {
            return own;
        }
        boolean isSurelyOther = !Shape.areAlike(real, own) || machine.apart(() -> Shape.canBeCompared(real));
        return (isSurelyOther ? changes.admit(holder) : changes.mayHave(holder)) ? real : own;
    }

    private @Nullable Object pairOrCopy(Object real, @Nullable Object own, Holder holder) {
        Shape shape = shapes.of(real);
        if (depth > DEEPEST && !holder.isFixed()) {
            return replace(own, holder, () -> copier.share(real));
        }
        if (own != null && canPair(real, own, shape, holder.isFixed()) && paired.add(own)) {
            merge(real, own, holder);
            return own;
        }
        boolean keepsOwnPool = shape.isLive() && shape.kind() == Kind.OPAQUE && own != null;
        return keepsOwnPool ? own : replace(own, holder, () -> copier.copy(real, shape));
    }

    /** For a real value that is not the run's own, made again. */
    private @Nullable Object replace(@Nullable Object own, Holder holder, Supplier<@Nullable Object> replacement) {
        return !holder.isFixed() && changes.admit(holder) ? replacement.get() : own;
    }

    private Object escapeWith(Object real, Object own, Holder holder) {
        machine.owner()
                .escaped("the " + real.getClass().getName() + " in "
                        + holder.field().replace('/', '.')
                        + ", which the test has set up outside, and which Weft cannot copy. Set it up in the script");
        return shapes.of(real).isLive() ? own : real;
    }

    @Nullable
    Object copyOf(@Nullable Object real) {
        return adopt(real, null, Holder.COPY);
    }

    /** For a field whose class works it out itself: whether the set-up has done so, to a count or a flag. A lazy singleton stays lazy. */
    boolean isWorkedOutBySetUp(@Nullable Object real, Use use) {
        return (shapes.isConstant(real) || use == Use.REPLACES)
                ? use.assigns()
                : use != Use.NONE && (real instanceof Number || real instanceof AtomicBoolean);
    }

    /** A run has its own times. But where it would have none, the real one at least tells that something has happened. */
    boolean isStampOfSetUp(@Nullable Object real, @Nullable Object own, String field) {
        return own == null && real instanceof Temporal && changes.setUp().writes(field);
    }

    /** @param field as {@link Effects#nameOf} gives it */
    Use useOf(String field) {
        return changes.setUp().useOf(field);
    }

    void fill(Object real, Object own, Holder holder) {
        renewals.add(new InheritedCollection(this, renewals, changes, real, own, holder));
    }

    /** An enum constant stays itself, and its twin has its fields. */
    void adoptFields(Object constant, Object twin, Holder holder) {
        mergeFields(constant, twin, holder);
    }

    /** For counts beside a collection that has inherited members, since they may be its size or its next id. */
    static void adoptCount(@Nullable Object real, @Nullable Object own) {
        if (real instanceof AtomicLong outside && own instanceof AtomicLong count) {
            count.set(outside.get());
        } else if (real instanceof AtomicInteger outside && own instanceof AtomicInteger count) {
            count.set(outside.get());
        }
    }

    Shapes shapes() {
        return shapes;
    }

    boolean isLive(@Nullable Object value) {
        return value != null && shapes.of(value).isLive() && !belongsToTest(value);
    }

    /** Whether a run is to use that very object. */
    boolean belongsToTest(Object real) {
        return shapes.of(real).kind() == Kind.STAND_IN
                || machine.owner().isScriptsCode(real.getClass())
                || (!shapes.isConstant(real) && TestsObjects.include(machine, real));
    }

    /** By a real key, in a map whose keys are the run's. */
    <T> @Nullable T lookUp(@Nullable Object real, Map<@Nullable Object, T> map) {
        Object key = counterpartOrSelf(real);
        return machine.apart(() -> map.get(key));
    }

    @Nullable
    Object counterpartOrSelf(@Nullable Object real) {
        Object known = real == null || real.getClass().getClassLoader() == null ? null : counterpartOf(real);
        return known != null ? known : real;
    }

    void noteIfCountsDiffer(@Nullable Object real, @Nullable Object own, Holder holder) {
        if (real instanceof Number outside
                && own instanceof Number inside
                && outside.longValue() != inside.longValue()
                && !(holder.isFixed() && real instanceof Constable)
                && !holder.usesClockOrChance()) {
            changes.noteDifferentCount(real instanceof Constable ? holder : holder.ofPart(false));
        }
    }

    private boolean isChangedBySetUp(Object real, Holder holder) {
        return real.getClass() != Object.class
                && (holder.use().assigns()
                        || (holder.isSetUp()
                                && machine.apart(
                                        () -> changes.setUp().libraryCalls().changesObjectsOf(real.getClass()))));
    }

    private boolean canPair(Object real, Object own, Shape shape, boolean isFixed) {
        return Shape.areAlike(real, own)
                && switch (shape.kind()) {
                    case CONSTANT, STAND_IN -> false;
                    case ARRAY -> Array.getLength(real) == Array.getLength(own);
                    case COLLECTION -> isFixed || Member.canBeReplacedIn(own) || haveSameMembers(real, own);
                    case FIELDS, LAMBDA, OPAQUE -> true;
                };
    }

    private void merge(Object real, Object own, Holder holder) {
        remember(real, own);
        switch (shapes.of(real).kind()) {
            case ARRAY -> mergeElements(real, own, holder);
            case COLLECTION -> fill(real, own, holder);
            case FIELDS -> mergeFields(real, own, holder);
            case LAMBDA -> mergeCaptured(real, own, holder);
            default -> {}
        }
    }

    /** A lambda that is made again has another class, with the same fields. */
    private void mergeCaptured(Object real, Object own, Holder holder) {
        List<Slot> realSlots = shapes.of(real).slots();
        List<Slot> ownSlots = shapes.of(own).slots();
        for (int i = 0; i < Math.min(realSlots.size(), ownSlots.size()); i++) {
            var _ = adopt(realSlots.get(i).in(real), ownSlots.get(i).in(own), holder.ofPart(true));
        }
    }

    private void mergeFields(Object real, Object own, Holder holder) {
        int before = renewals.changes;
        shapes.of(real).slots().forEach(slot -> mergeField(slot, real, own, holder));
        if (renewals.changes != before) {
            for (Slot slot : shapes.of(real).slots()) {
                if (slot.isCount()) {
                    slot.set(own, slot.in(real));
                }
                adoptCount(slot.in(real), slot.in(own));
            }
        }
    }

    private void mergeField(Slot slot, Object real, Object own, Holder ofObject) {
        Object realPart = slot.in(real);
        boolean isFixed = slot.isFinal() && (ofObject.isFixed() || ofObject.usesClockOrChance());
        String name = slot.nameInMainCode();
        Holder holder = name == null ? ofObject.ofPart(isFixed) : ofObject.ofField(name, isFixed, useOf(name));
        boolean isSetUp =
                name == null ? holder.isSetUp() && Shape.holdsData(real) : isWorkedOutBySetUp(realPart, holder.use());
        if (slot.isFinal()
                && renewals.hasRepeatedCount()
                && (realPart instanceof Integer || realPart instanceof Long)
                && !holder.usesClockOrChance()) {
            slot.set(own, realPart); // It may be an id, which the object has just taken a second time.
            return;
        }
        if (slot.isSetting() || isSetUp || isStampOfSetUp(realPart, slot.in(own), holder.field())) {
            Runnable adopt = () -> slot.set(own, adopt(slot.in(real), slot.in(own), holder));
            adopt.run();
            if (!slot.isFinal()) {
                renewals.follow(() -> slot.in(real), adopt);
            }
            return;
        }
        if (slot.isCount()) {
            noteIfCountsDiffer(realPart, slot.in(own), holder);
        }
        if (realPart != null && !slot.isFinal()) {
            Kind kind = shapes.of(realPart).kind();
            if (kind == Kind.STAND_IN || (kind == Kind.COLLECTION && slot.in(own) == null)) {
                slot.set(own, replace(slot.in(own), holder, () -> copyOf(realPart)));
            }
        }
    }

    /** An array of numbers that an initialiser fills, and the set-up leaves alone, is a table or holds counts. */
    private void mergeElements(Object real, Object own, Holder holder) {
        if (real instanceof Object[] elements && own instanceof Object[] owns) {
            for (int i = 0; i < elements.length; i++) {
                Object adopted = adoptMember(elements[i], owns[i], holder);
                renewals.changes += Member.areSame(adopted, owns[i]) ? 0 : 1;
                Array.set(own, i, adopted);
            }
        } else if (holder.isSetUp()) {
            System.arraycopy(real, 0, own, 0, Array.getLength(real));
        } else if (!holder.usesClockOrChance() && !Objects.deepEquals(real, own)) {
            changes.noteDifferentCount(holder.ofPart(false));
        }
    }

    @Nullable
    Object adoptMember(@Nullable Object real, @Nullable Object own, Holder ofContainer) {
        return adopt(real, own, ofContainer.ofPart(ofContainer.hasDrawnMembers() && Shape.areAlike(real, own)));
    }

    private boolean haveSameMembers(Object real, Object own) {
        List<Member> members = Member.allIn(real).stream()
                .map(member -> new Member(counterpartOrSelf(member.key()), counterpartOrSelf(member.value())))
                .toList();
        return members.size() == Member.countIn(own)
                && Member.difference(members, Member.allIn(own)).isEmpty();
    }

    private @Nullable Object counterpartOf(Object real) {
        Object known = machine.apart(() -> counterparts.get(real));
        return known != null || outer == null ? known : outer.counterpartOf(real);
    }

    Object remember(Object real, Object own) {
        var _ = machine.apart(() -> counterparts.put(real, own));
        paired.add(own);
        return own;
    }
}
