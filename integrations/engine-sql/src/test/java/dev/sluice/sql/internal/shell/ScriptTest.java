package dev.sluice.sql.internal.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT ';'",
                "SELECT 'it''s;'",
                "SELECT \"a;\"\"b\"",
                "SELECT 1 /* ; ' */ + 2",
                "SELECT 1 -- ; '\n + 2",
                "SELECT 1 // ;\n + 2",
                "SELECT E'\\';'",
                "SELECT E'a''\\';'",
                "SELECT date'\\'",
                "SELECT '--', '/*'",
                "SELECT 4 / 2 - 1 /*/;*/"
            })
    void onlyASemicolonOutsideQuotesAndCommentsEndsAStatement(String first) throws IOException {
        assertThat(split(first + ";SELECT 2")).extracting(Statement::text).containsExactly(first, "SELECT 2");
    }

    @Test
    void aStatementStartsAtItsFirstWord() throws IOException {
        assertThat(split("\uFEFF-- title\r\n;; /* a\nb */ SELECT 1;\n\\d it's\n  SELECT\n2 \n"))
                .containsExactly(
                        new Statement("SELECT 1", 3, 6, true),
                        new Statement("\\d it's", 4, 1, true),
                        new Statement("SELECT\n2", 5, 3, false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 'a;", "SELECT \"a;", "/* SELECT 1;", "SELECT 1 -- ;"})
    void whatIsLeftOpenIsKeptForTheParser(String text) throws IOException {
        assertThat(split(text)).containsExactly(new Statement(text, 1, 1, false));
    }

    private static List<Statement> split(String text) throws IOException {
        Script script = new Script(new StringReader(text));
        List<Statement> statements = new ArrayList<>();
        for (Statement next = script.next(); next != null; next = script.next()) {
            statements.add(next);
        }
        return statements;
    }
}
