package dev.sluice.type;

import static dev.sluice.error.ErrorCode.DUPLICATE_COLUMN;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.PoolFixture;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TypeTest extends PoolFixture {
    private static final RowType ROW = RowType.of("a", INTEGER, "b", Type.decimal(5, 2));

    @Test
    void typesAreEqualByStructure() {
        assertThat(Type.list(Type.decimal(5, 2)))
                .isEqualTo(Type.list(Type.decimal(5, 2)))
                .hasSameHashCodeAs(Type.list(Type.decimal(5, 2)))
                .isNotEqualTo(Type.list(Type.decimal(5, 1)));
        assertThat(Type.map(VARCHAR, DATE))
                .isNotEqualTo(Type.list(Type.map(VARCHAR, DATE).element()));
    }

    @Test
    void typesPrintWithTheirParameters() {
        assertThat(Type.map(VARCHAR, Type.list(Type.struct(ROW))))
                .hasToString("MAP(VARCHAR, LIST(STRUCT(a INTEGER, b DECIMAL(5,2))))");
    }

    @Test
    void impossibleTypesAreRefused() {
        assertFails(() -> Type.decimal(39, 0), INVALID_ARGUMENT);
        assertFails(() -> Type.decimal(2, 3), INVALID_ARGUMENT);
        assertFails(INTEGER::element, TYPE_MISMATCH);
        Type deepest = Stream.iterate(INTEGER, Type::list).skip(100).findFirst().orElseThrow();
        assertFails(() -> Type.list(deepest), LIMIT_EXCEEDED);
    }

    @Test
    void columnsAreFoundByUniqueName() {
        assertThat(ROW.and("c", DATE).select(List.of("c", "a"))).isEqualTo(RowType.of("c", DATE, "a", INTEGER));
        assertFails(() -> ROW.and("a", DATE), DUPLICATE_COLUMN, "\"a\"");
        assertFails(() -> ROW.indexOf("A"), UNKNOWN_COLUMN, "Did you mean \"a\"");
        assertFails(() -> RowType.of(List.of("a"), List.of()), INVALID_ARGUMENT);
    }
}
