package dev.sluice.internal.function.time;

import static dev.sluice.error.ErrorCode.DIVISION_BY_ZERO;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.expression.Expression.call;
import static dev.sluice.internal.function.Calls.on;

import dev.sluice.internal.expression.Literals;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TimeFunctionsTest {
    private static final String NEW_YORK = "America/New_York";
    private static final long HOUR = 3_600_000_000L;
    private static final LocalDateTime MOMENT = at("2021-01-03T13:45:30.25");

    @Test
    void fieldsFollowTheIsoCalendar() {
        on(MOMENT)
                .gives(2021, "year")
                .gives(1, "quarter")
                .gives(1, "month")
                .gives(3, "day")
                .gives(3, "doy");
        on(MOMENT).gives(53, "week").gives(2020, "isoyear").gives(0, "dow").gives(7, "isodow");
        on(MOMENT).gives(13, "hour").gives(45, "minute").gives(30, "second");
        on(LocalDate.of(1969, 12, 31)).gives(4, "quarter").gives(3, "dow").gives(0, "hour");
        on(LocalTime.of(7, 8)).gives(8, "minute").fails(TYPE_MISMATCH, "year");
        on(new Interval(14, 3, -26 * HOUR))
                .gives(1, "year")
                .gives(2, "month")
                .gives(3, "day")
                .gives(-26, "hour");
        on(Instant.parse("2021-01-01T02:00:00Z"))
                .in(NEW_YORK)
                .gives(2020, "year")
                .gives(21, "hour");
    }

    @Test
    void datePartKeepsFractions() {
        on(MOMENT)
                .gives(30.25, t -> call("date_part", "second", t))
                .gives(30_250.0, t -> call("extract", "Milliseconds", t));
        on(at("1969-12-31T23:59:59.5")).gives(-0.5, t -> call("date_part", "epoch", t));
        on(Instant.ofEpochSecond(60)).in(NEW_YORK).gives(60.0, t -> call("date_part", "epoch", t));
        on(new Interval(13, 1, -500_000)).gives(34_235_999.5, t -> call("date_part", "epoch", t));
        on(MOMENT).fails(INVALID_ARGUMENT, t -> call("date_part", "yaer", t));
    }

    @Test
    void truncationGoesDown() {
        on(MOMENT)
                .gives(at("2020-12-28T00:00"), t -> call("date_trunc", "week", t))
                .gives(at("2021-01-03T13:45"), t -> call("date_trunc", "minute", t))
                .fails(INVALID_ARGUMENT, t -> call("date_trunc", "dow", t));
        on(LocalDate.of(1969, 12, 31))
                .gives(at("1969-10-01T00:00"), t -> call("date_trunc", "quarter", t))
                .gives(at("1969-01-01T00:00"), t -> call("date_trunc", "year", t));
    }

    @Test
    void theHourThatAutumnRepeatsTruncatesToTwoHoursOfOneDay() {
        for (String hour : new String[] {"05", "06"}) {
            on(Instant.parse("2024-11-03T" + hour + ":30:00Z"))
                    .in(NEW_YORK)
                    .gives(Instant.parse("2024-11-03T" + hour + ":00:00Z"), t -> call("date_trunc", "hour", t))
                    .gives(Instant.parse("2024-11-03T04:00:00Z"), t -> call("date_trunc", "day", t));
        }
    }

    @Test
    void differencesCountBoundaries() {
        on(LocalDate.of(2020, 12, 31))
                .gives(1, t -> call("date_diff", "year", t, MOMENT))
                .gives(-3, t -> call("date_diff", "day", MOMENT, t))
                .gives(85, t -> call("date_diff", "hour", t, MOMENT));
        on(MOMENT)
                .gives(
                        at("2021-01-03T12:30"),
                        t -> call("date_bin", new Interval(0, 0, 2 * HOUR), t, at("2022-01-01T00:30")));
    }

    @Test
    void intervalsMoveByMonthsThenDaysThenTime() {
        on(LocalDate.of(2024, 1, 31))
                .gives(at("2024-03-01T01:00"), "plus", new Interval(1, 1, HOUR))
                .gives(at("2023-11-30T00:00"), "minus", new Interval(2, 0, 0))
                .gives(LocalDate.of(2024, 3, 1), "plus", 30)
                .gives(30, "minus", LocalDate.of(2024, 1, 1))
                .gives(at("2024-01-31T07:08"), "plus", LocalTime.of(7, 8))
                .gives(true, "lt", at("2024-01-31T00:00:01"))
                .gives(true, "eq", Instant.parse("2024-01-31T00:00:00Z"))
                .fails(NUMERIC_OVERFLOW, "plus", Integer.MAX_VALUE);
        on(MOMENT).gives(new Interval(0, 2, HOUR), "minus", at("2021-01-01T12:45:30.25"));
        on(LocalTime.of(23, 0)).gives(LocalTime.of(1, 0), "plus", new Interval(0, 5, 2 * HOUR));
        on(Instant.parse("2024-03-09T17:00:00Z"))
                .in(NEW_YORK)
                .gives(Instant.parse("2024-03-10T16:00:00Z"), "plus", new Interval(0, 1, 0))
                .gives(Instant.parse("2024-03-10T17:00:00Z"), "plus", new Interval(0, 0, 24 * HOUR));
    }

    @Test
    void fractionsOfAnIntervalPassDown() {
        on(new Interval(1, 1, 0))
                .gives(new Interval(1, 16, 12 * HOUR), "times", 1.5)
                .gives(new Interval(0, 10, 8 * HOUR), "divide", 3)
                .gives(new Interval(-1, -1, 0), "negate")
                .gives(new Interval(0, 1, -1), "minus", new Interval(1, 0, 1))
                .gives(true, "eq", new Interval(0, 31, 0))
                .fails(DIVISION_BY_ZERO, "divide", 0)
                .fails(NUMERIC_OVERFLOW, "times", 1e300);
    }

    @Test
    void valuesAreMadeFromTheirFields() {
        on(2024).gives(LocalDate.of(2024, 2, 29), "make_date", 2, 29).fails(NUMERIC_OVERFLOW, "make_date", 2, 30);
        on(2021).gives(MOMENT, "make_timestamp", 1, 3, 13, 45, 30.25);
        on(7).gives(LocalTime.of(7, 8, 9), "make_time", 8, 9).fails(NUMERIC_OVERFLOW, "make_time", 8, 60);
        on(1.5).gives(Instant.ofEpochMilli(1500), "to_timestamp");
        on(LocalDate.of(2024, 2, 3)).gives(LocalDate.of(2024, 2, 29), "last_day");
    }

    @Test
    void aRepeatedLocalTimeIsTheLaterAndASkippedOneMovesOn() {
        on(at("2024-11-03T01:30")).gives(Instant.parse("2024-11-03T06:30:00Z"), "at_time_zone", NEW_YORK);
        on(at("2024-03-10T02:30")).gives(Instant.parse("2024-03-10T07:30:00Z"), "at_time_zone", NEW_YORK);
        on(Instant.EPOCH)
                .gives(at("1969-12-31T19:00"), "at_time_zone", NEW_YORK)
                .fails(INVALID_ARGUMENT, "at_time_zone", "Mars");
    }

    @Test
    void patternsFormatAndParse() {
        on(MOMENT)
                .gives("3 Jan 2021", "format_timestamp", "d MMM yyyy")
                .fails(INVALID_ARGUMENT, "format_timestamp", "{");
        on("03/01/2021").gives(at("2021-01-03T00:00"), "parse_timestamp", "dd/MM/yyyy");
        on("30/02/2021").fails(INVALID_CAST, "parse_timestamp", "dd/MM/yyyy");
    }

    @Test
    void castsAmongTimesUseTheTasksZone() {
        on(Instant.parse("2021-01-01T02:00:00Z"))
                .in(NEW_YORK)
                .gives(LocalDate.of(2020, 12, 31), t -> t.cast(Type.DATE))
                .gives(LocalTime.of(21, 0), t -> t.cast(Type.TIME))
                .gives("2020-12-31 21:00:00-05", t -> t.cast(Type.VARCHAR));
        on(LocalDate.of(2021, 7, 1))
                .in(NEW_YORK)
                .gives(Instant.parse("2021-07-01T04:00:00Z"), t -> t.cast(Type.TIMESTAMP_TZ));
        on(LocalTime.of(2, 0))
                .gives(new Interval(0, 0, 2 * HOUR), t -> t.cast(Type.INTERVAL))
                .fails(TYPE_MISMATCH, t -> t.cast(Type.DATE));
    }

    @Test
    void textGoesBothWays() {
        Map.of(
                        "0987-06-05",
                        LocalDate.of(987, 6, 5),
                        "07:08:09.01",
                        LocalTime.of(7, 8, 9, 10_000_000),
                        "2021-01-03 13:45:30.25",
                        MOMENT,
                        "1969-12-31 23:59:59.5+00",
                        Instant.ofEpochMilli(-500),
                        "1 year 2 mons -3 days +04:00:00",
                        new Interval(14, -3, 4 * HOUR),
                        "-100:00:00",
                        new Interval(0, 0, -100 * HOUR))
                .forEach((text, value) -> {
                    on(value).gives(text, t -> t.cast(Type.VARCHAR));
                    on(text).gives(value, t -> t.cast(Literals.typeOf(value)));
                });
    }

    @Test
    void otherSpellingsAreReadAndNonsenseIsNot() {
        on(" 2021-1-3T13:45 ")
                .gives(at("2021-01-03T13:45"), t -> t.cast(Type.TIMESTAMP))
                .gives(LocalDate.of(2021, 1, 3), t -> t.cast(Type.DATE));
        for (String zone : new String[] {"+05:30", "+0530", " Asia/Kolkata"}) {
            on("1970-01-01 05:30" + zone).gives(Instant.EPOCH, t -> t.cast(Type.TIMESTAMP_TZ));
        }
        on("1.5 Hours 2 weeks").gives(new Interval(0, 14, 3 * HOUR / 2), t -> t.cast(Type.INTERVAL));
        for (Type type : List.of(Type.DATE, Type.TIME, Type.TIMESTAMP, Type.INTERVAL)) {
            for (String text : List.of("", "2021-02-30", "3 furlongs", "99999999999 years")) {
                on(text).fails(INVALID_CAST, t -> t.cast(type)).gives(null, t -> t.tryCast(type));
            }
        }
    }

    private static LocalDateTime at(String text) {
        return LocalDateTime.parse(text);
    }
}
