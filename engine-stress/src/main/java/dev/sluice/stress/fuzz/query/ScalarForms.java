package dev.sluice.stress.fuzz.query;

import static dev.sluice.stress.fuzz.query.Form.exact;

import java.util.List;
import java.util.stream.Stream;

/** The scalar functions that DuckDB shares, one line each. {@link RandomTerms} reads the parameters. */
final class ScalarForms {
    private static final String UNITS = "year|quarter|month|week|day|hour|minute|second|millisecond";
    private static final String PATTERNS = "a%|%b|%a%|_|__%|%é%|a_b|%|ab|%a%b%|_本|%\\%%|%\\_|A%|%😀";
    private static final String REGEXES = "a|^a|b$|[a-z]+|a.|(a)(b)|\\d+|^.$|é+|[^a]";
    private static final String ZONES = "UTC|America/New_York|Asia/Kolkata|Australia/Lord_Howe";

    static final List<Form> COMPARISONS = List.of(
            exact("eq(ordered, comparable)", "($1 = $2)"),
            exact("ne(ordered, comparable)", "($1 <> $2)"),
            exact("lt(ordered, comparable)", "($1 < $2)"),
            exact("le(ordered, comparable)", "($1 <= $2)"),
            exact("gt(ordered, comparable)", "($1 > $2)"),
            exact("ge(ordered, comparable)", "($1 >= $2)"));

    static final Form ANY_OF_THREE = exact("or(condition, condition, condition)", "($1 OR $2 OR $3)");

    static final List<Form> LOGIC = List.of(
            exact("and(condition, condition)", "($1 AND $2)"),
            exact("or(condition, condition)", "($1 OR $2)"),
            ANY_OF_THREE,
            exact("not(condition)", "(NOT $1)"));

    static final List<Form> TESTS = List.of(
            exact("in(ordered, same, same)", "($1 = $2 OR $1 = $3)"),
            exact("in(ordered, constant, constant, constant)", "($1 = $2 OR $1 = $3 OR $1 = $4)"),
            exact("is_distinct_from(ordered, comparable)", "($1 IS DISTINCT FROM $2)"),
            exact("is_not_distinct_from(ordered, comparable)", "($1 IS NOT DISTINCT FROM $2)"),
            exact("is_null(any)", "($1 IS NULL)"),
            exact("is_not_null(any)", "($1 IS NOT NULL)"),
            exact("is_nan(DOUBLE)", "isnan($1)"),
            exact("is_finite(DOUBLE)", "isfinite($1)"),
            exact("like(VARCHAR, " + PATTERNS + ")", "($1 LIKE $2 ESCAPE '\\')"),
            exact("ilike(VARCHAR, " + PATTERNS + ")", "($1 ILIKE $2 ESCAPE '\\')"),
            exact("regexp_like(VARCHAR, " + REGEXES + ")", "regexp_matches($1, $2, 's')"),
            exact("contains(VARCHAR, VARCHAR)"),
            exact("starts_with(VARCHAR, VARCHAR)"),
            exact("ends_with(VARCHAR, VARCHAR)"),
            exact("list_contains(list, element)"),
            exact("map_contains(map, key)"));

    static final Form CASE = exact("case(condition, any)", "CASE WHEN $1 THEN $2 END");
    static final Form MODULO = arithmetic("modulo(number, divisor)", "%");
    static final Form ABS = exact("abs(number)");

    static final List<Form> OPERATORS = List.of(
            arithmetic("plus(number, number)", "+"),
            arithmetic("minus(number, number)", "-"),
            arithmetic("times(number, number)", "*"),
            arithmetic("divide(number, divisor)", "/"),
            MODULO,
            exact("negate(number)", "(- $1)"),
            CASE,
            exact("case(condition, any, same)", "CASE WHEN $1 THEN $2 ELSE $3 END"),
            exact("case(condition, any, condition, same, same)", "CASE WHEN $1 THEN $2 WHEN $3 THEN $4 ELSE $5 END"),
            exact("coalesce(any, same)"),
            exact("nullif(ordered, same)"),
            exact("greatest(ordered, same, same)"),
            exact("least(ordered, comparable)"),
            exact("coalesce(ordered, comparable, same)"));

    static final List<Form> MATHEMATICS = List.of(
            ABS,
            exact("sign(exact)"),
            exact("floor(fractional)"),
            exact("ceil(fractional)"),
            exact("trunc(number)"),
            exact("round(exact)"),
            exact("round(exact, places)"),
            exact("trunc(exact, places)"),
            exact("round(DOUBLE)", "roundbankers($1, 0)"),
            exact("sqrt(positive)"),
            exact("cbrt(DOUBLE)").approximate(),
            exact("exp(DOUBLE)").finite().approximate(),
            exact("power(positive, DOUBLE)").finite().approximate(),
            exact("ln(positive)").approximate(),
            exact("log2(positive)").approximate(),
            exact("log10(positive)").approximate(),
            exact("pi()"),
            exact("degrees(DOUBLE)").finite().approximate(),
            exact("radians(DOUBLE)").approximate(),
            periodic("sin"),
            periodic("cos"),
            periodic("tan"),
            exact("asin(unit)").approximate(),
            exact("acos(unit)").approximate(),
            exact("atan(DOUBLE)").approximate(),
            exact("atan2(DOUBLE, positive)").approximate(),
            exact("sinh(DOUBLE)").finite().approximate(),
            exact("cosh(DOUBLE)").finite().approximate(),
            exact("tanh(DOUBLE)").approximate(),
            exact("gcd(BIGINT, BIGINT)", "gcd($1::HUGEINT, $2)"),
            exact("lcm(BIGINT, BIGINT)", "lcm($1::HUGEINT, $2)"),
            exact("bitwise_and(BIGINT, BIGINT)", "($1 & $2)"),
            exact("bitwise_or(BIGINT, BIGINT)", "($1 | $2)"),
            exact("bitwise_xor(BIGINT, BIGINT)", "xor($1, $2)"),
            exact("shift_left(count, count)", "($1::BIGINT << $2)"),
            exact("shift_right(BIGINT, count)", "($1 >> $2)"));

    static final List<Form> STRINGS = List.of(
            exact("length(VARCHAR)"),
            exact("octet_length(VARCHAR)", "strlen($1)"),
            exact("ascii(VARCHAR)"),
            exact("chr(ordinal)"),
            exact("strpos(VARCHAR, VARCHAR)"),
            exact("substring(VARCHAR, ordinal)"),
            exact("substring(VARCHAR, count, count)"),
            exact("left(VARCHAR, small)"),
            exact("right(VARCHAR, small)"),
            exact("split_part(VARCHAR, a|,| |ab|é, ordinal)"),
            exact("trim(VARCHAR)"),
            exact("ltrim(VARCHAR)"),
            exact("rtrim(VARCHAR)"),
            exact("trim(VARCHAR, VARCHAR)"),
            exact("ltrim(VARCHAR, VARCHAR)"),
            exact("rtrim(VARCHAR, VARCHAR)"),
            exact("append(VARCHAR, VARCHAR)", "($1 || $2)"),
            exact("concat(printable, printable, printable)"),
            exact("concat_ws(VARCHAR, printable, printable)"),
            exact("upper(VARCHAR)"),
            exact("lower(VARCHAR)"),
            exact("replace(VARCHAR, VARCHAR, VARCHAR)"),
            exact("translate(VARCHAR, VARCHAR, VARCHAR)"),
            exact("reverse(VARCHAR)"),
            exact("repeat(VARCHAR, small)"),
            exact("lpad(VARCHAR, small, x|é |ab😀)"),
            exact("rpad(VARCHAR, small, x|é |ab😀)"),
            exact("string_to_array(VARCHAR, a|,| |ab|é)", "CASE WHEN $1 = '' THEN [] ELSE string_split($1, $2) END"),
            exact("regexp_count(VARCHAR, " + REGEXES + ")", "len(regexp_extract_all($1, $2, 0, 's'))"),
            exact("regexp_substr(VARCHAR, " + REGEXES + ")", "regexp_extract_all($1, $2, 0, 's')[1]"),
            exact("regexp_replace(VARCHAR, " + REGEXES + ", x||日)", "regexp_replace($*, 's')"),
            exact("regexp_replace(VARCHAR, " + REGEXES + ", x||日, g|gi)", "regexp_replace($1, $2, $3, $4 || 's')"),
            exact("length(BINARY)", "octet_length($1)"),
            exact("append(BINARY, BINARY)", "($1 || $2)"),
            exact("encode(BINARY, hex|hex)", "lower(hex($1))"),
            exact("to_hex(BIGINT)", "lower(to_hex($1))"),
            exact(
                    "array_to_string(LIST(VARCHAR), a|,|)",
                    "CASE WHEN $1 IS NOT NULL THEN coalesce(array_to_string($*), '') END"),
            exact("sha256(VARCHAR)", "unhex(sha256($1))"),
            exact("md5(VARCHAR)"));

    static final List<Form> TIMES = List.of(
            exact("year(moment)"),
            exact("quarter(moment)"),
            exact("month(moment)"),
            exact("week(moment)"),
            exact("day(moment)"),
            exact("hour(TIMESTAMP)"),
            exact("minute(TIME)"),
            exact("second(TIMESTAMP)"),
            exact("dow(moment)", "dayofweek($1)"),
            exact("isodow(moment)"),
            exact("doy(moment)", "dayofyear($1)"),
            exact("isoyear(moment)"),
            exact("date_part(year|month|day|hour|microsecond, TIMESTAMP)"),
            exact("date_part(epoch|epoch, moment)").approximate(),
            exact("date_trunc(" + UNITS + ", moment)"),
            exact(
                    "date_diff(" + UNITS + ", TIMESTAMP, TIMESTAMP)",
                    "date_diff($1, date_trunc($1, $2), date_trunc($1, $3))"),
            exact("last_day(DATE)"),
            exact("make_date(ordinal, ordinal, ordinal)"),
            exact("make_time(count, count, unit)"),
            exact("at_time_zone(recent, " + ZONES + ")", "timezone($2, $1)"),
            exact("plus(DATE, small)", "($1 + $2)"),
            exact("minus(DATE, small)", "($1 - $2)"),
            exact("minus(DATE, DATE)", "($1 - $2)"),
            exact("plus(DATE, TIME)", "($1 + $2)"),
            exact("plus(moment, INTERVAL)", "($1::TIMESTAMP + $2)"),
            exact("minus(moment, INTERVAL)", "($1::TIMESTAMP - $2)"),
            exact("plus(TIME, INTERVAL)", "($1 + $2)"),
            exact("negate(INTERVAL)", "(- $1)"),
            exact("minus(TIMESTAMP, TIMESTAMP)", "($1 - $2)").approximate(),
            exact("plus(INTERVAL, INTERVAL)", "($1 + $2)").approximate(),
            exact("times(INTERVAL, small)", "($1 * $2)").approximate());

    static final List<Form> CONTAINERS = List.of(
            exact("list(portable, same, same)", "[$*]"),
            exact("cardinality(list)", "len($1)"),
            exact("element_at(list, count)", "($1)[$2]"),
            exact("list_position(list, element)"),
            exact("list_slice(list, ordinal, count)"),
            exact("list_append(list, element)"),
            exact("list_concat(list, same)", "CASE WHEN coalesce($*) IS NOT NULL THEN list_concat($*) END"),
            exact("list_reverse(list)"),
            exact("list_sort(list)"),
            exact("list_min(list)"),
            exact("list_max(list)"),
            exact("flatten(lists)"),
            exact("struct(a|a, portable, b|b, portable)", "{'a': $2, 'b': $4}"),
            exact("field(struct, a|b)", "struct_extract($*)"),
            exact("element_at(map, key)", "map_extract_value($*)"),
            exact("cardinality(map)"),
            exact("map_keys(map)"),
            exact("map_entries(map)"),
            exact("map_values(map)"));

    static final List<Form> ALL = Stream.of(
                    COMPARISONS, LOGIC, TESTS, OPERATORS, MATHEMATICS, STRINGS, TIMES, CONTAINERS)
            .flatMap(List::stream)
            .toList();

    private ScalarForms() {}

    private static Form periodic(String name) {
        return exact(name + "(DOUBLE)", "CASE WHEN isinf($1) THEN error('infinite') ELSE " + name + "($1) END")
                .approximate();
    }

    private static Form arithmetic(String signature, String operator) {
        return exact(
                signature,
                (arguments, result) -> ExactSql.arithmetic(operator, arguments.get(0), arguments.get(1), result));
    }
}
