package dev.weir.checker;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.reflect.AccessFlag;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StackSimulationTest {
    /** A wrong size for any instruction would empty the stack, or leave stacks of different heights where paths meet. */
    @Test
    void everyOperandInTheJdksCodeHasASource() throws Exception {
        Path base = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java");
        int returns = 0;
        for (String folder : List.of("math", "time", "util/concurrent")) {
            for (Path file : Sources.filesIn(base.resolve(folder), ".class")) {
                for (MethodModel method :
                        ClassFile.of().parse(Files.readAllBytes(file)).methods()) {
                    for (Step step : stepsOf(method)) {
                        if (step.operands().stream().anyMatch(sources -> sources.isEmpty())) {
                            throw new AssertionError(file + " " + method + " " + step);
                        }
                        returns += step.instruction() instanceof ReturnInstruction ? 1 : 0;
                    }
                }
            }
        }
        assertThat(returns).isGreaterThan(5000);
    }

    private static List<Step> stepsOf(MethodModel method) {
        List<ClassDesc> parameters = new ArrayList<>(method.methodTypeSymbol().parameterList());
        if (!method.flags().has(AccessFlag.STATIC)) {
            parameters.addFirst(ClassDesc.of("Receiver"));
        }
        return method.code()
                .map(code -> StackSimulation.stepsOf(new ControlFlow(code), parameters))
                .orElse(List.of());
    }
}
