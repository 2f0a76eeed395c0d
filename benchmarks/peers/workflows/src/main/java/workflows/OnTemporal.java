package workflows;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** Takes its port and the server's address. Client and worker share the process, so that workflows can start eagerly. */
public final class OnTemporal {
    private static final String QUEUE = "benchmark";
    private static final Duration STEP_MAX = Duration.ofMinutes(1);

    @ActivityInterface
    public interface Step {
        int next(int value);
    }

    @WorkflowInterface
    public interface Steps {
        /** Local activities are faster, but their results are stored together at the end, not each before the next begins. */
        @WorkflowMethod
        int run(int from, boolean local);
    }

    public static final class StepImpl implements Step {
        @Override
        public int next(int value) {
            return value + 1;
        }
    }

    public static final class StepsImpl implements Steps {
        @Override
        public int run(int from, boolean local) {
            Step activity = local
                    ? Workflow.newLocalActivityStub(
                            Step.class,
                            LocalActivityOptions.newBuilder()
                                    .setStartToCloseTimeout(STEP_MAX)
                                    .build())
                    : Workflow.newActivityStub(
                            Step.class,
                            ActivityOptions.newBuilder()
                                    .setStartToCloseTimeout(STEP_MAX)
                                    .build());
            int value = from;
            for (int step = 0; step < Front.STEPS; step++) {
                value = activity.next(value);
            }
            return value;
        }
    }

    private OnTemporal() {}

    public static void main(String[] arguments) throws IOException {
        WorkflowClient client = WorkflowClient.newInstance(WorkflowServiceStubs.newConnectedServiceStubs(
                WorkflowServiceStubsOptions.newBuilder().setTarget(arguments[1]).build(), Duration.ofSeconds(30)));
        WorkerFactory workers = WorkerFactory.newInstance(client);
        Worker worker = workers.newWorker(QUEUE);
        worker.registerWorkflowImplementationTypes(StepsImpl.class);
        worker.registerActivitiesImplementations(new StepImpl());
        workers.start();
        Front.serve(
                Integer.parseInt(arguments[0]),
                Map.of(
                        "workers", (id, from) -> stub(client, id).run(from, false),
                        "local", (id, from) -> stub(client, id).run(from, true)));
    }

    private static Steps stub(WorkflowClient client, String id) {
        return client.newWorkflowStub(
                Steps.class,
                WorkflowOptions.newBuilder()
                        .setTaskQueue(QUEUE)
                        .setWorkflowId(id)
                        .setDisableEagerExecution(false)
                        .build());
    }
}
