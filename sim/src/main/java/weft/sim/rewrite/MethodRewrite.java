package weft.sim.rewrite;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_Throwable;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.Attributes;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.StackMapFrameInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.ObjectVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.SimpleVerificationTypeInfo;
import java.lang.classfile.attribute.StackMapFrameInfo.VerificationTypeInfo;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.invoke.MethodHandleInfo;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import weft.sim.rewrite.Hook.Kind;

/**
 * Puts the hooks into one method. It keeps the method's stack map frames, and adds its own, since to compute them anew would take
 * loading other classes.
 */
final class MethodRewrite implements CodeTransform {
    private final ClassRewrite type;
    private final MethodModel method;
    private final CodeModel body;
    private final String place;
    private final boolean isInitialiser;
    private final boolean makesTwin;
    private final boolean renewsClass;
    private final HookTable.@Nullable Entry onEntry;
    private final HookTable.@Nullable Entry onExit;
    private final List<StackMapFrameInfo> frames = new ArrayList<>();
    private final @Nullable SwitchPoints switchPoints;
    private @Nullable Label initialiserStart;
    private boolean isTwinEnlisted;
    private int sites;

    MethodRewrite(ClassRewrite type, MethodModel method, CodeModel body) {
        String name = method.methodName().stringValue();
        this.type = type;
        this.method = method;
        this.body = body;
        this.place = type.name() + "." + name;
        this.isInitialiser = name.equals(CLASS_INIT_NAME);
        this.makesTwin = name.equals(INIT_NAME) && type.hasTwins();
        this.renewsClass = type.startsWork()
                && !isInitialiser
                && !method.flags().has(AccessFlag.SYNTHETIC)
                && (name.equals(INIT_NAME) || method.flags().has(AccessFlag.STATIC));
        this.onEntry = type.hookIn(Kind.ENTRY, method);
        this.onExit = type.hookIn(Kind.EXIT, method);
        this.switchPoints = isInitialiser ? null : type.switchPoints();
    }

    boolean changesAnything() {
        if (onEntry != null
                || onExit != null
                || makesTwin
                || renewsClass
                || (isInitialiser && type.marksInitialiser())) {
            return true;
        }
        if (type.usesHookedMembers() || switchPoints != null) {
            for (CodeElement element : body) {
                if ((switchPoints != null && switchPoints.comesBefore(element)) || isRewritten(element)) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public void atStart(CodeBuilder code) {
        if (isInitialiser && type.marksInitialiser()) {
            call(code.ldc(type.name().replace('/', '.')), type.hook("beginInitialiser"));
            initialiserStart = code.newBoundLabel();
        }
        if (renewsClass) {
            call(code.ldc(self()), type.hook("useClass"));
        }
        if (onEntry != null) {
            callWithArguments(code, onEntry);
            if (!onEntry.type().returnType().equals(CD_void)) {
                returnUnlessNull(code);
            }
        }
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
        if (switchPoints != null && switchPoints.comesBefore(element)) {
            int site = switchPoints.siteOf(
                    element,
                    place.hashCode() * 31 + method.methodType().stringValue().hashCode(),
                    sites++);
            call(code.loadConstant(site), type.hook("switchPoint"));
        }
        switch (element) {
            case InvokeInstruction call when makesTwin && initialisesThis(call) -> enlistTwin(code.with(call));
            case InvokeInstruction call -> rewriteCall(code, call);
            case FieldInstruction access when isStatic(access) -> rewriteAccess(code, access);
            case FieldInstruction access when isRedirected(access) -> rewriteConstantsField(code, access);
            case InvokeDynamicInstruction site when isRewritten(site) -> rewriteMethodReference(code, site);
            case ReturnInstruction _ -> {
                if (onExit != null) {
                    callWithArguments(code, onExit);
                }
                if (initialiserStart != null) {
                    call(code, type.hook("endInitialiser"));
                }
                code.with(element);
            }
            default -> code.with(element);
        }
    }

    @Override
    public void atEnd(CodeBuilder code) {
        body.findAttribute(Attributes.stackMapTable()).ifPresent(table -> frames.addAll(table.entries()));
        if (initialiserStart != null) {
            Label handler = code.newBoundLabel();
            call(type.canNameClasses() ? code.ldc(self()) : code.aconst_null(), type.hook("failInitialiser"));
            code.return_().exceptionCatchAll(initialiserStart, handler, handler);
            frames.add(StackMapFrameInfo.of(handler, List.of(), List.of(verificationType(CD_Throwable))));
        }
        if (!frames.isEmpty() && type.hasFrames()) {
            code.with(StackMapTableAttribute.of(frames));
        }
    }

    private boolean isRewritten(CodeElement element) {
        return switch (element) {
            case InvokeInstruction call ->
                replacement(call) != null
                        || hookAt(Kind.RESULT, call.method()) != null
                        || type.oldClocks().mayAnswer(call);
            case FieldInstruction access ->
                isRedirected(access) || (isStatic(access) && hookAt(Kind.RESULT, access.field()) != null);
            case InvokeDynamicInstruction site ->
                site.invokedynamic().bootstrap().arguments().size() > 1
                        && site.invokedynamic().bootstrap().arguments().get(1) instanceof MethodHandleEntry handle
                        && handle.kind() == MethodHandleInfo.REF_invokeStatic
                        && hookAt(Kind.CALL, handle.reference()) != null;
            default -> false;
        };
    }

    private void rewriteCall(CodeBuilder code, InvokeInstruction call) {
        HookTable.Entry replacement = replacement(call);
        if (replacement != null) {
            call(code, replacement);
        } else if (type.oldClocks().mayAnswer(call)) {
            ClassDesc result = call.typeSymbol().returnType();
            Boxing.box(code.dup().with(call), result);
            call(code, type.hook("readOldClock"));
            Boxing.unbox(code, result);
        } else {
            filter(code.with(call), hookAt(Kind.RESULT, call.method()));
        }
    }

    /** {@code super.hashCode()} would come back as a virtual call. */
    private HookTable.@Nullable Entry replacement(InvokeInstruction call) {
        HookTable.Entry hook = hookAt(Kind.CALL, call.method());
        int arguments = call.typeSymbol().parameterCount() + (call.opcode() == Opcode.INVOKESTATIC ? 0 : 1);
        if (hook == null || hook.type().parameterCount() != arguments) {
            return null;
        }
        if (call.opcode() != Opcode.INVOKESPECIAL) {
            return hook;
        }
        return call.name().equalsString("hashCode") ? type.hook("identityHashCode") : null;
    }

    private void rewriteAccess(CodeBuilder code, FieldInstruction access) {
        boolean reads = access.opcode() == Opcode.GETSTATIC;
        if (!isRedirected(access)) {
            filter(code.with(access), reads ? hookAt(Kind.RESULT, access.field()) : null);
            return;
        }
        if (reads) {
            code.with(access);
        }
        redirect(code, access, type.hook(reads ? "getStatic" : "putStatic"));
        if (reads) {
            Boxing.unbox(code, access.typeSymbol());
        }
    }

    /** Passes the value on the stack to the hook, with the field's name. */
    static void redirect(CodeBuilder code, FieldInstruction access, HookTable.Entry hook) {
        Boxing.box(code, access.typeSymbol());
        call(code.ldc(access.owner()).ldc(access.name().stringValue()), hook);
    }

    private boolean initialisesThis(InvokeInstruction call) {
        String owner = call.owner().asInternalName();
        return call.name().equalsString(INIT_NAME) && (owner.equals(type.name()) || owner.equals(type.superclass()));
    }

    /** The rest of the constructor takes the real constant for {@code this}, so that the twin is never seen. */
    private void enlistTwin(CodeBuilder code) {
        call(code.aload(0), type.hook("enlistTwin"));
        code.checkcast(self()).astore(0);
        isTwinEnlisted = true;
    }

    /** Swaps the enum constant, which lies under the value of a write, for its twin. */
    private void rewriteConstantsField(CodeBuilder code, FieldInstruction access) {
        int slotsAbove = access.opcode() == Opcode.GETFIELD
                ? 0
                : TypeKind.from(access.typeSymbol()).slotSize();
        switch (slotsAbove) {
            case 1 -> code.swap();
            case 2 -> code.dup2_x1().pop2();
            default -> {}
        }
        call(code, type.hook("twinOf"));
        code.checkcast(access.owner());
        switch (slotsAbove) {
            case 1 -> code.swap();
            case 2 -> code.dup_x2().pop();
            default -> {}
        }
        code.with(access);
    }

    private void rewriteMethodReference(CodeBuilder code, InvokeDynamicInstruction site) {
        var handle =
                (MethodHandleEntry) site.invokedynamic().bootstrap().arguments().get(1);
        HookTable.Entry hook = Objects.requireNonNull(hookAt(Kind.CALL, handle.reference()));
        ConstantDesc[] arguments = site.bootstrapArgs().toArray(new ConstantDesc[0]);
        arguments[1] =
                MethodHandleDesc.ofMethod(DirectMethodHandleDesc.Kind.STATIC, Bridge.HOOKS, hook.name(), hook.type());
        code.invokedynamic(DynamicCallSiteDesc.of(
                site.bootstrapMethod(), site.name().stringValue(), site.typeSymbol(), arguments));
    }

    private boolean isRedirected(FieldInstruction access) {
        boolean isOwn = access.owner().name().equalsString(type.name());
        if (makesTwin && isOwn && access.opcode() == Opcode.PUTFIELD) {
            return isTwinEnlisted; // Even a field that stays the real constant's must not be set there again.
        }
        return !(isInitialiser && isOwn && isStatic(access)) && type.redirects(access.field());
    }

    private HookTable.@Nullable Entry hookAt(Kind kind, MemberRefEntry member) {
        return type.hookAt(kind, member, place);
    }

    private void returnUnlessNull(CodeBuilder code) {
        ClassDesc result = method.methodTypeSymbol().returnType();
        Label usual = code.newLabel();
        code.dup().ifnull(usual);
        if (!result.equals(CD_void)) {
            Boxing.unbox(code, result);
        }
        code.return_(TypeKind.from(result)).labelBinding(usual).pop();
        frames.add(StackMapFrameInfo.of(
                usual,
                arguments().stream().map(MethodRewrite::verificationType).toList(),
                List.of(verificationType(CD_Object))));
    }

    private void callWithArguments(CodeBuilder code, HookTable.Entry hook) {
        int slot = 0;
        for (ClassDesc argument : arguments().subList(0, hook.type().parameterCount())) {
            code.loadLocal(TypeKind.from(argument), slot);
            slot += TypeKind.from(argument).slotSize();
        }
        call(code, hook);
    }

    /** With the receiver. */
    private List<ClassDesc> arguments() {
        List<ClassDesc> arguments = new ArrayList<>(method.methodTypeSymbol().parameterList());
        if (!method.flags().has(AccessFlag.STATIC)) {
            arguments.addFirst(self());
        }
        return arguments;
    }

    private ClassDesc self() {
        return ClassDesc.ofInternalName(type.name());
    }

    private static void filter(CodeBuilder code, HookTable.@Nullable Entry hook) {
        if (hook != null) {
            call(code, hook);
        }
    }

    private static void call(CodeBuilder code, HookTable.Entry hook) {
        code.invokestatic(Bridge.HOOKS, hook.name(), hook.type());
    }

    private static boolean isStatic(FieldInstruction access) {
        return access.opcode() == Opcode.GETSTATIC || access.opcode() == Opcode.PUTSTATIC;
    }

    private static VerificationTypeInfo verificationType(ClassDesc type) {
        return switch (TypeKind.from(type)) {
            case REFERENCE -> ObjectVerificationTypeInfo.of(type);
            case LONG -> SimpleVerificationTypeInfo.LONG;
            case DOUBLE -> SimpleVerificationTypeInfo.DOUBLE;
            case FLOAT -> SimpleVerificationTypeInfo.FLOAT;
            default -> SimpleVerificationTypeInfo.INTEGER;
        };
    }
}
