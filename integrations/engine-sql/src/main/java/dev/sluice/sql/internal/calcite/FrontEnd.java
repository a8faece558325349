package dev.sluice.sql.internal.calcite;

import dev.sluice.connector.Table;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.expression.UserAggregate;
import dev.sluice.sql.internal.translate.EngineTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Turns text into a RelNode over a fixed set of tables and functions. Thread-safe: each query has its own Calcite. */
public final class FrontEnd {
    private static final CalciteConnectionConfig IGNORING_CASE =
            CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");

    private final Map<String, Table> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    private final Callees callees;

    public FrontEnd(
            Map<String, Table> tables, Collection<ScalarFunction> functions, Collection<UserAggregate<?>> aggregates) {
        this.tables.putAll(tables);
        this.callees = new Callees(functions, aggregates);
        tables.forEach((name, table) -> schema.add(name, new EngineTable(table)));
    }

    /** Throws only {@link SluiceException}, unless the stack overflows. */
    public RelRoot toRel(String text) {
        Tokens tokens = new Tokens(text);
        Respelling respelled = new Respelling(tokens);
        try {
            SqlNode query = new Rewriter(callees, respelled.parameters()).rewrite(Parser.parse(respelled.tokens()));
            CalciteCatalogReader catalog =
                    new CalciteCatalogReader(schema, List.of(), new TypeFactory(), IGNORING_CASE);
            Validator validator = new Validator(catalog);
            return Converter.convert(validator.validate(query), validator, catalog);
        } catch (RuntimeException | AssertionError failure) {
            throw explain(failure, tokens);
        }
    }

    private SluiceException explain(Throwable failure, Tokens tokens) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SluiceException ours) {
                return ours;
            }
            if (cause instanceof CalciteContextException placed && placed.getCause() != null) {
                SqlParserPos position = new SqlParserPos(
                        placed.getPosLine(), placed.getPosColumn(), placed.getEndPosLine(), placed.getEndPosColumn());
                return new NameErrors(tables, tokens).reword(position, firstLine(placed.getCause()));
            }
            if (cause instanceof CalciteException) {
                return Errors.invalid(SqlParserPos.ZERO, firstLine(cause));
            }
        }
        return new SluiceException(
                ErrorCode.UNSUPPORTED_SQL,
                "Calcite cannot convert this query (" + failure.getClass().getSimpleName() + ")",
                failure);
    }

    private static String firstLine(Throwable error) {
        return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
    }
}
