package dev.sluice.sql.logictest;

import dev.sluice.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.logictest.Database.Contents;
import dev.sluice.sql.logictest.Script.Query;
import dev.sluice.sql.logictest.Script.Statement;
import dev.sluice.sql.logictest.Tally.Finding;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Runs sqllogictest scripts, giving each query's text to Sluice as it stands. For one thread. */
final class Runner implements AutoCloseable {
    private final Engine engine = Engine.create();
    private final Referee referee = new Referee();

    /** Runs a script on an empty database; {@code chosen} is asked once for each query. */
    void run(String name, String script, BooleanSupplier chosen, Tally tally) throws SQLException {
        try (Database database = new Database(engine)) {
            for (Script.Entry entry : Script.parse(script)) {
                if (entry instanceof Statement statement) {
                    database.execute(statement.text());
                } else if (entry instanceof Query query && chosen.getAsBoolean()) {
                    check(query, name + ":" + query.line(), database, tally);
                }
            }
        }
    }

    @Override
    public void close() throws SQLException {
        try (engine) {
            referee.close();
        }
    }

    private void check(Query query, String place, Database database, Tally tally) throws SQLException {
        Map<String, Contents> tables = Map.of();
        try {
            tables = database.tablesOf(query.text());
            long start = System.nanoTime();
            PlanNode plan = database.over(tables).plan(query.text());
            tally.planned(place, Duration.ofNanos(System.nanoTime() - start));
            List<List<Object>> rows = database.run(plan);
            Expected expected = query.expected();
            if (expected.matches(rows)) {
                tally.addRight();
            } else {
                String outcome = expected.print(rows) + " for " + expected.lines();
                tally.add(new Finding(referee.ofAnswer(query, tables, rows), place, query.text(), outcome));
            }
        } catch (SluiceException e) {
            boolean refused = e.code() == ErrorCode.INVALID_SQL || e.code() == ErrorCode.UNSUPPORTED_SQL;
            Verdict verdict = refused ? Verdict.REFUSED : referee.ofError(query, tables, e.code());
            tally.add(new Finding(verdict, place, query.text(), e.getMessage()));
        }
    }
}
