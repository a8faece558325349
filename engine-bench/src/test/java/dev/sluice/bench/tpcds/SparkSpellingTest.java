package dev.sluice.bench.tpcds;

import static dev.sluice.bench.tpcds.SparkSpelling.toStandard;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SparkSpellingTest {
    @Test
    void quotesAndIntervalsBecomeStandard() {
        assertThat(toStandard("SELECT born + interval 3 years AS `of age` FROM people at"))
                .isEqualTo("SELECT born + INTERVAL '3' year AS \"of age\" FROM people \"at\"");
    }

    @Test
    void stringsAndCommentsStayAsTheyAre() {
        String sql = "SELECT '`$1` interval 3 days' -- it's `so`\n, 'x/y' /* at */";

        assertThat(toStandard(sql)).isEqualTo(sql);
    }
}
