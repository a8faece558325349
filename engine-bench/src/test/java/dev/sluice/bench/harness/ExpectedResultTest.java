package dev.sluice.bench.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpectedResultTest {
    private static final int NO_LIMIT = Integer.MAX_VALUE;
    private static final List<Object> A1 = List.of(1, "a");
    private static final List<Object> B2 = List.of(2, "b");
    private static final List<Object> C2 = List.of(2, "c");
    private static final List<Object> D3 = List.of(3, "d");

    @Test
    void unorderedRowsMayComeInAnyOrderButEachOnlyOnce() {
        ExpectedResult expected = new ExpectedResult(List.of(A1, B2), List.of(), NO_LIMIT);

        assertThat(expected.difference(List.of(B2, A1))).isEmpty();
        assertThat(expected.difference(List.of(A1, A1))).hasValue("row 2 is [1, a], but the peer has [2, b]");
        assertThat(expected.difference(List.of(A1))).hasValue("1 rows, but the peer has 2");
        assertThat(expected.difference(List.of(A1, B2, B2))).isPresent();
        assertThat(expected.difference(List.of(A1, List.of(2)))).isPresent();
    }

    @Test
    void orderedRowsMaySwapOnlyWithinATie() {
        ExpectedResult expected = new ExpectedResult(List.of(A1, B2, C2), List.of(0), NO_LIMIT);

        assertThat(expected.difference(List.of(A1, C2, B2))).isEmpty();
        assertThat(expected.difference(List.of(B2, A1, C2))).isPresent();
    }

    @Test
    void aLimitMayKeepAnyRowOfTheTieThatItCutsButNoOther() {
        ExpectedResult expected = new ExpectedResult(List.of(A1, B2, C2, D3), List.of(0), 2);

        assertThat(expected.difference(List.of(A1, C2))).isEmpty();
        assertThat(expected.difference(List.of(A1, D3))).isPresent();
        assertThat(expected.difference(List.of(A1, List.of(2, "invented")))).isPresent();
    }

    @Test
    void exactNumbersCompareByValueToTheLastDigit() {
        assertThat(accepts(BigInteger.TEN, 10L)).isTrue();
        assertThat(accepts(new BigDecimal("1.50"), new BigDecimal("1.5000"))).isTrue();
        assertThat(accepts(new BigDecimal("55909065222.827692"), new BigDecimal("55909065222.827693")))
                .isFalse();
        assertThat(accepts(null, null)).isTrue();
        assertThat(accepts(0, null)).isFalse();
        assertThat(accepts(1, "1")).isFalse();
    }

    @Test
    void doublesCompareToARelativeToleranceOrAtTheDecimalsScale() {
        assertThat(accepts(1e6, 1e6 + 1e-4)).isTrue();
        assertThat(accepts(1e6, 1e6 + 1e-2)).isFalse();
        assertThat(accepts(0.0499853, new BigDecimal("0.049985"))).isTrue();
        assertThat(accepts(0.0499857, new BigDecimal("0.049985"))).isFalse();
        assertThat(accepts(Double.NaN, Double.NaN)).isTrue();
        assertThat(accepts(Double.POSITIVE_INFINITY, 1.0)).isFalse();
        assertThat(accepts(0.0, null)).isFalse();
    }

    private static boolean accepts(Object expected, Object actual) {
        return new ExpectedResult(List.of(Arrays.asList(expected)), List.of(), NO_LIMIT)
                .difference(List.of(Arrays.asList(actual)))
                .isEmpty();
    }
}
