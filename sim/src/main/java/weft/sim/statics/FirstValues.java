package weft.sim.statics;

import static java.lang.classfile.ClassFile.ACC_STATIC;

import java.lang.classfile.CodeElement;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Internals;
import weft.sim.plans.Effects;
import weft.sim.plans.Footprint;
import weft.sim.plans.Plans;
import weft.sim.plans.Purity;
import weft.sim.plans.Scope;
import weft.sim.plans.Statement;

/** What its own initialiser has done to the real fields of a class of main code, and no run does again. Immutable. */
final class FirstValues {
    /** By the names of the fields. */
    private final Map<String, MethodHandle> pureValues = new HashMap<>();

    private final Effects impure;
    private final Effects unrepeated;

    FirstValues(Group group) {
        Purity purity = new Purity(Plans.of(group.owner.getClassLoader()));
        List<Footprint> others = new ArrayList<>();
        for (Footprint footprint : group.footprints()) {
            Statement statement = footprint.statement();
            FieldInstruction write = purity.assignmentIn(statement)
                    .filter(each ->
                            each.owner().name().equalsString(footprint.owner().name()))
                    .orElse(null);
            if (write != null && group.scopes.get(write.name().stringValue()) == Scope.RUN_FROM_OUTSIDE) {
                pureValues.put(write.name().stringValue(), methodFor(statement, write, group.owner));
            } else {
                others.add(footprint);
            }
        }
        this.impure = Effects.of(group.owner, others);
        others.removeIf(
                footprint -> !footprint.renewedIn(group.scopes, group.origin).isEmpty());
        this.unrepeated = Effects.of(group.owner, others);
    }

    /** What a field had before any other statement could change it. That is {@code otherwise}, if a property has since made it fail. */
    @Nullable
    Object of(String field, @Nullable Object zero, @Nullable Object otherwise) {
        MethodHandle value = pureValues.get(field);
        try {
            return value == null ? zero : Internals.call(() -> value.invoke());
        } catch (RuntimeException _) {
            return otherwise;
        }
    }

    /** What else it may have done to a field, such as to list a constant there. A repeated statement only fills those that are renewed. */
    Effects otherEffects(boolean isFieldRenewed) {
        return isFieldRenewed ? unrepeated : impure;
    }

    private static MethodHandle methodFor(Statement statement, FieldInstruction write, Class<?> owner) {
        MethodTypeDesc type = MethodTypeDesc.of(write.typeSymbol());
        byte[] bytes = Initialiser.classFilesFor(owner)
                .build(
                        ClassDesc.of(owner.getName() + "$FirstValue"),
                        file -> file.withMethodBody("value", type, ACC_STATIC, code -> {
                            List<CodeElement> steps = statement.code();
                            steps.subList(0, steps.size() - 1).forEach(code::with);
                            code.return_(TypeKind.from(write.typeSymbol()));
                        }));
        return Internals.call(() -> {
            MethodHandles.Lookup hidden = Initialiser.defineInNestOf(owner, bytes);
            return hidden.findStatic(
                    hidden.lookupClass(),
                    "value",
                    MethodType.fromMethodDescriptorString(type.descriptorString(), owner.getClassLoader()));
        });
    }
}
