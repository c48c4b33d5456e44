package weft.sim.statics;

import java.lang.constant.Constable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Machine;
import weft.sim.statics.Shape.Kind;
import weft.sim.statics.Shape.Slot;

/** Compares real objects with a run's by their shapes. To find a shape is no part of the run, since only the first does. */
record Shapes(Machine machine) {
    Shape of(Object object) {
        return machine.apart(() -> Shape.of(object.getClass()));
    }

    boolean isConstant(@Nullable Object value) {
        return value != null && of(value).kind() == Kind.CONSTANT;
    }

    /** For objects that never change, which need not have an {@code equals}. */
    boolean areEqual(@Nullable Object real, @Nullable Object own) {
        if (real == null || own == null || real.equals(own) || real instanceof Enum) {
            return Objects.equals(real, own);
        }
        List<Slot> slots = of(real).slots();
        return Shape.areAlike(real, own)
                && !slots.isEmpty()
                && slots.stream().allMatch(slot -> Objects.equals(slot.in(real), slot.in(own)));
    }

    /** Whether the run's object is likely to be the real one, made again. */
    boolean resembles(@Nullable Object real, @Nullable Object own) {
        return real != null
                && own != null
                && Shape.areAlike(real, own)
                && (real.equals(own)
                        || (!(real instanceof Constable)
                                && of(real).slots().stream()
                                        .allMatch(slot -> !slot.isSetting()
                                                || !isConstant(slot.in(real))
                                                || areEqual(slot.in(real), slot.in(own)))));
    }
}
