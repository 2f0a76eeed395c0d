package workflows;

import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.context.WorkflowOptions;
import dev.dbos.transact.workflow.Workflow;
import java.io.IOException;
import java.util.Map;

/** Takes its port and a JDBC URL. A workflow runs on the thread of its request, with no queue between. */
public final class OnDbos {
    /** Its default of 10 lets fewer commits share a sync, and one for each key is no faster. */
    private static final int CONNECTIONS = 32;

    public interface Steps {
        int run(int from);
    }

    public static final class StepsImpl implements Steps {
        private final DBOS dbos;

        StepsImpl(DBOS dbos) {
            this.dbos = dbos;
        }

        @Override
        @Workflow
        public int run(int from) {
            int value = from;
            for (int step = 0; step < Front.STEPS; step++) {
                int before = value;
                value = dbos.runStep(() -> before + 1, "step");
            }
            return value;
        }
    }

    private OnDbos() {}

    public static void main(String[] arguments) throws IOException {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[1]);
        pool.setMaximumPoolSize(CONNECTIONS);
        DBOS dbos = new DBOS(DBOSConfig.defaults("benchmark").withDataSource(pool));
        Steps steps = dbos.registerProxy(Steps.class, new StepsImpl(dbos));
        dbos.launch();
        Front.serve(Integer.parseInt(arguments[0]), Map.of("workers", (id, from) -> {
            try (var _ = new WorkflowOptions(id).setContext()) {
                return steps.run(from);
            }
        }));
    }
}
