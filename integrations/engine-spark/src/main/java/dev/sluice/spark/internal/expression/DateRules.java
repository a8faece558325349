package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.call;

import dev.sluice.type.Type;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.AddMonths;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.DayOfMonth;
import org.apache.spark.sql.catalyst.expressions.DayOfWeek;
import org.apache.spark.sql.catalyst.expressions.DayOfYear;
import org.apache.spark.sql.catalyst.expressions.FromUnixTime;
import org.apache.spark.sql.catalyst.expressions.Hour;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.MakeDate;
import org.apache.spark.sql.catalyst.expressions.Minute;
import org.apache.spark.sql.catalyst.expressions.Month;
import org.apache.spark.sql.catalyst.expressions.MonthsBetween;
import org.apache.spark.sql.catalyst.expressions.Quarter;
import org.apache.spark.sql.catalyst.expressions.Second;
import org.apache.spark.sql.catalyst.expressions.TimestampAddInterval;
import org.apache.spark.sql.catalyst.expressions.TimestampAddYMInterval;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.WeekDay;
import org.apache.spark.sql.catalyst.expressions.WeekOfYear;
import org.apache.spark.sql.catalyst.expressions.Year;

/** Functions of dates and times. Both engines use the ISO calendar for all years. A borrowed node brings its own time zone. */
final class DateRules {
    private DateRules() {}

    static void addTo(Rules rules) {
        addField(rules, Year.class, "year");
        addField(rules, Quarter.class, "quarter");
        addField(rules, Month.class, "month");
        addField(rules, WeekOfYear.class, "week");
        addField(rules, DayOfMonth.class, "day");
        addField(rules, DayOfYear.class, "doy");
        // Spark's days wrap around, in every mode.
        rules.add(
                DateAdd.class,
                (node, translation) -> WordFunctions.of(node, translation, (date, days) -> (int) (date + days)));
        rules.add(
                DateSub.class,
                (node, translation) -> WordFunctions.of(node, translation, (date, days) -> (int) (date - days)));
        rules.add(
                DateDiff.class,
                (node, translation) -> WordFunctions.of(node, translation, (end, start) -> (int) (end - start)));
        rules.borrow(List.of(
                DayOfWeek.class,
                WeekDay.class,
                LastDay.class,
                AddMonths.class,
                MonthsBetween.class,
                MakeDate.class,
                Hour.class,
                Minute.class,
                Second.class,
                DateFormatClass.class,
                TruncDate.class,
                TruncTimestamp.class,
                DateAddYMInterval.class,
                TimestampAddYMInterval.class,
                TimestampAddInterval.class,
                UnixTimestamp.class,
                FromUnixTime.class));
    }

    private static void addField(Rules rules, Class<? extends UnaryExpression> kind, String function) {
        rules.add(
                kind,
                (node, translation) ->
                        call(function, translation.of(node.child())).cast(Type.INTEGER));
    }
}
