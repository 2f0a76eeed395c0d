package dev.weir.state.bytecode;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;

/** How many values an instruction uses, and the type of the one that it makes. Those that only move values use none. */
record Operands(int count, ClassDesc result) {
    static Operands of(Instruction instruction) {
        Opcode opcode = instruction.opcode();
        return switch (instruction) {
            case InvokeInstruction call ->
                new Operands(
                        call.typeSymbol().parameterCount() + (opcode == Opcode.INVOKESTATIC ? 0 : 1),
                        call.typeSymbol().returnType());
            case InvokeDynamicInstruction call ->
                new Operands(
                        call.typeSymbol().parameterCount(), call.typeSymbol().returnType());
            case FieldInstruction field ->
                switch (opcode) {
                    case GETSTATIC -> new Operands(0, field.typeSymbol());
                    case GETFIELD -> new Operands(1, field.typeSymbol());
                    default -> using(opcode == Opcode.PUTSTATIC ? 1 : 2);
                };
            case ConstantInstruction constant ->
                new Operands(0, constant.typeKind().upperBound());
            case IncrementInstruction _ -> new Operands(0, CD_int);
            case ArrayLoadInstruction load -> new Operands(2, load.typeKind().upperBound());
            case ArrayStoreInstruction _ -> using(3);
            case ConvertInstruction convert -> new Operands(1, convert.toType().upperBound());
            case OperatorInstruction operator ->
                switch (opcode) {
                    case ARRAYLENGTH, INEG, LNEG, FNEG, DNEG ->
                        new Operands(1, operator.typeKind().upperBound());
                    case LCMP, FCMPL, FCMPG, DCMPL, DCMPG -> new Operands(2, CD_int);
                    default -> new Operands(2, operator.typeKind().upperBound());
                };
            case BranchInstruction _ ->
                switch (opcode) {
                    case GOTO, GOTO_W -> using(0);
                    case IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE, IFNULL, IFNONNULL -> using(1);
                    default -> using(2);
                };
            case ReturnInstruction exit -> using(exit.typeKind() == TypeKind.VOID ? 0 : 1);
            case NewObjectInstruction object ->
                new Operands(0, object.className().asSymbol());
            case NewMultiArrayInstruction array ->
                new Operands(array.dimensions(), array.arrayType().asSymbol());
            case NewPrimitiveArrayInstruction array ->
                new Operands(1, array.typeKind().upperBound().arrayType());
            case NewReferenceArrayInstruction array ->
                new Operands(1, array.componentType().asSymbol().arrayType());
            case TypeCheckInstruction _ -> opcode == Opcode.INSTANCEOF ? new Operands(1, CD_boolean) : using(0);
            case TableSwitchInstruction _, LookupSwitchInstruction _, ThrowInstruction _, MonitorInstruction _ ->
                using(1);
            default -> using(0);
        };
    }

    private static Operands using(int count) {
        return new Operands(count, CD_void);
    }
}
