package dev.sluice.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;

/** For fragments that belong in a table's source. Each runs in one, as a task's {@link #scan} asks it for a batch. */
public abstract class InTable extends Fixture {
    protected ScanContext scan;

    @Override
    final void runInPlace() {
        Table table = new Table() {
            @Override
            public RowType rowType() {
                return sales.rowType();
            }

            @Override
            public TableSnapshot snapshot() {
                return (split, context) -> () -> {
                    scan = context;
                    assertDoesNotThrow(() -> close(run()));
                    return null;
                };
            }
        };
        try (Task reader = engine.newTask(PlanBuilder.scan(table).build())) {
            reader.toRows();
        }
        assertThat(scan).as("the scan that ran the fragment").isNotNull();
    }
}
