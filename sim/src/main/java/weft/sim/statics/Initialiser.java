package weft.sim.statics;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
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
import java.util.List;
import java.util.Objects;
import java.util.Set;
import weft.sim.machine.Internals;
import weft.sim.rewrite.Rewriter;

/** Makes a method of those statements of a static initialiser that set up some of its fields, so that a copy can run them again. */
final class Initialiser {
    private static final MethodHandle NEW_LOOKUP =
            Internals.constructor(MethodHandles.Lookup.class.getName(), Class.class);

    private final Class<?> owner;
    private final ClassModel model;
    private final Set<String> fields;
    private final boolean followsHelpers;

    /** @param followsHelpers whether to keep a call such as {@code static { load(); }}, which may set any field */
    Initialiser(Class<?> owner, ClassModel model, Set<String> fields, boolean followsHelpers) {
        this.owner = owner;
        this.model = model;
        this.fields = fields;
        this.followsHelpers = followsHelpers;
    }

    /** A loaded class can get no new method, so it goes into a hidden class of the same nest. */
    MethodHandle define(Rewriter rewriter) throws ReflectiveOperationException {
        List<Statement> kept =
                Statement.allIn(model).stream().filter(this::isNeeded).toList();
        ClassLoader loader = Objects.requireNonNullElse(owner.getClassLoader(), ClassLoader.getPlatformClassLoader());
        ClassFile files = ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.ofResourceParsing(loader)));
        byte[] bytes = files.build(ClassDesc.of(owner.getName() + "$Initialiser"), type -> {
            Class<?> parent = owner.getSuperclass();
            if (parent != null && !parent.isSealed() && !owner.isEnum() && !owner.isRecord()) {
                type.withSuperclass(ClassDesc.of(parent.getName())); // For its protected members.
            }
            type.withFlags(ACC_ABSTRACT).withMethodBody("run", MTD_void, ACC_STATIC, code -> {
                kept.forEach(statement -> statement.code().forEach(element -> copy(element, code)));
                code.return_();
            });
        });
        MethodHandles.Lookup inOwner = Internals.call(() -> (MethodHandles.Lookup) NEW_LOOKUP.invoke(owner));
        MethodHandles.Lookup hidden = inOwner.defineHiddenClass(
                rewriter.rewrite(owner.getClassLoader(), bytes), true, MethodHandles.Lookup.ClassOption.NESTMATE);
        return hidden.findStatic(hidden.lookupClass(), "run", MethodType.methodType(void.class));
    }

    private boolean isNeeded(Statement statement) {
        if (statement.accesses(Opcode.PUTSTATIC).anyMatch(this::isOwn)) {
            return statement.accesses(Opcode.PUTSTATIC).anyMatch(this::isCopied);
        }
        return statement.accesses(Opcode.GETSTATIC).anyMatch(this::isCopied)
                || (followsHelpers
                        && statement
                                .all(InvokeInstruction.class)
                                .anyMatch(call -> call.owner().equals(model.thisClass())));
    }

    private void copy(CodeElement element, CodeBuilder code) {
        switch (element) {
            case FieldInstruction write
            when write.opcode() == Opcode.PUTSTATIC && isOwn(write) && !isCopied(write) -> {
                if (TypeKind.from(write.typeSymbol()).slotSize() == 2) {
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

    private boolean isOwn(FieldInstruction access) {
        return access.owner().equals(model.thisClass());
    }

    private boolean isCopied(FieldInstruction access) {
        return isOwn(access) && fields.contains(access.name().stringValue());
    }
}
