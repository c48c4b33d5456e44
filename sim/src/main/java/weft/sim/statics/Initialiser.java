package weft.sim.statics;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import weft.sim.classes.Outline;
import weft.sim.machine.Internals;
import weft.sim.plans.Footprint;
import weft.sim.plans.Scope;
import weft.sim.plans.Statement;
import weft.sim.rewrite.Rewriter;

/** Makes methods of those statements of a static initialiser that set up a group's fields, so that a copy can run them again. */
final class Initialiser {
    private static final MethodHandle NEW_LOOKUP =
            Internals.constructor(MethodHandles.Lookup.class.getName(), Class.class);

    /** A statement, the scopes that need it, the fields that it assigns, and all that it uses. */
    record Step(MethodHandle method, Set<Scope> scopes, Set<String> assigned, Set<String> used) {
        void run() {
            Internals.call(() -> method.invoke());
        }
    }

    private record Kept(Footprint footprint, Set<Scope> scopes) {}

    private final Group group;
    private final Class<?> owner;
    private final Outline outline;
    private final Rewriter rewriter;
    private final boolean isReal;

    private Initialiser(Group group, Rewriter rewriter, boolean isReal) {
        this.rewriter = rewriter;
        this.isReal = isReal;
        this.group = group;
        this.owner = group.owner;
        this.outline = group.outline();
    }

    static List<Step> forCopies(Group group, Rewriter rewriter) throws ReflectiveOperationException {
        return new Initialiser(group, rewriter, false).define();
    }

    /** All of the statements, for the real fields. */
    static List<Step> forReal(Group group, Rewriter rewriter) throws ReflectiveOperationException {
        return new Initialiser(group, rewriter, true).define();
    }

    /** A loaded class can get no new method, so they go into a hidden class of the same nest. */
    static MethodHandles.Lookup defineInNestOf(Class<?> owner, byte[] type) throws IllegalAccessException {
        return Internals.call(() -> (MethodHandles.Lookup) NEW_LOOKUP.invoke(owner))
                .defineHiddenClass(type, true, MethodHandles.Lookup.ClassOption.NESTMATE);
    }

    private List<Step> define() throws ReflectiveOperationException {
        List<Kept> kept = new ArrayList<>();
        for (Footprint footprint : group.footprints()) {
            Set<Scope> scopes = footprint.renewedIn(group.scopes, group.origin);
            if (isReal || !scopes.isEmpty()) {
                kept.add(new Kept(footprint, scopes));
            }
        }
        MethodHandles.Lookup hidden = defineInNestOf(owner, rewriter.rewrite(owner.getClassLoader(), classOf(kept)));
        List<Step> steps = new ArrayList<>();
        for (Kept each : kept) {
            MethodHandle method =
                    hidden.findStatic(hidden.lookupClass(), "step" + steps.size(), MethodType.methodType(void.class));
            Set<String> used = new HashSet<>(each.footprint.read());
            used.addAll(each.footprint.written());
            used.retainAll(group.scopes.keySet());
            steps.add(new Step(method, each.scopes, each.footprint.assigned(), used));
        }
        return steps;
    }

    static ClassFile classFilesFor(Class<?> owner) {
        ClassLoader loader = Objects.requireNonNullElse(owner.getClassLoader(), ClassLoader.getPlatformClassLoader());
        return ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
    }

    private byte[] classOf(List<Kept> kept) {
        return classFilesFor(owner).build(ClassDesc.of(owner.getName() + "$Initialiser"), type -> {
            type.withFlags(ACC_ABSTRACT);
            Class<?> parent = owner.getSuperclass();
            if (parent != null && !parent.isSealed() && !owner.isEnum() && !owner.isRecord()) {
                type.withSuperclass(ClassDesc.of(parent.getName())); // For its protected members.
            }
            for (int i = 0; i < kept.size(); i++) {
                Statement statement = kept.get(i).footprint.statement();
                type.withMethodBody("step" + i, MTD_void, ACC_STATIC, code -> {
                    statement.code().forEach(element -> copy(element, code));
                    code.return_();
                });
            }
        });
    }

    private void copy(CodeElement element, CodeBuilder code) {
        switch (element) {
            case FieldInstruction write
            when write.opcode() == Opcode.PUTSTATIC && staysReal(write) -> {
                if (isReal) {
                    rewriter.assignThroughHook(code, write);
                } else if (TypeKind.from(write.typeSymbol()).slotSize() == 2) {
                    code.pop2();
                } else {
                    code.pop();
                }
            }
            // Before Java 11, that is how a class called its private methods.
            case InvokeInstruction call
            when call.opcode() == Opcode.INVOKESPECIAL && !call.name().equalsString(INIT_NAME) ->
                code.invoke(Opcode.INVOKEVIRTUAL, call.method());
            default -> code.with(element);
        }
    }

    /** An enum constant's twin has enlisted itself by then. */
    private boolean staysReal(FieldInstruction write) {
        if (!write.owner().name().equalsString(outline.name())) {
            return false;
        }
        Outline.Field field = outline.field(write.name().stringValue());
        return field == null
                || field.isEnumConstant()
                || group.scopes.getOrDefault(field.name(), Scope.SHARED) == Scope.SHARED;
    }
}
