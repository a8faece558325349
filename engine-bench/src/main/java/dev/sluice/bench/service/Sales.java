package dev.sluice.bench.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summarizingLong;
import static java.util.stream.Collectors.summingLong;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A year of random sales, and the right answer to each of the service's queries, in plain Java. The table has two editions,
 * which differ in every amount, so an answer that mixes them matches neither. Immutable.
 */
final class Sales {
    static final int DAYS = 365;
    static final int CUSTOMERS = 10_000;

    private static final String HEADER = "id,day,customer,region,referrer,amount";
    private static final LocalDate FIRST_DAY = LocalDate.of(2023, 1, 1);
    private static final List<String> REGIONS = List.of("north", "east", "south", "west");

    /** A request, and its answer from either edition. */
    record Question(String target, boolean ordered, IntFunction<Fingerprint> answer) {
        Question with(String parameter) {
            return new Question(target + "&" + parameter, ordered, answer);
        }
    }

    private record Sale(int id, int day, int customer, String region, int site, int page, long firstCents) {
        long cents(int edition) {
            return firstCents + edition;
        }

        String host() {
            return "site" + site + ".example";
        }

        String line(int edition) {
            return id + "," + FIRST_DAY.plusDays(day) + "," + customer + "," + region + ",https://" + host() + "/"
                    + page + "," + money(cents(edition));
        }
    }

    private final Map<Integer, List<Sale>> byCustomer;
    private final TreeMap<Integer, List<Sale>> byDay;
    private final List<byte[]> files;

    Sales(int rows) {
        Random random = new Random(1);
        List<Sale> all = new ArrayList<>();
        for (int id = 0; id < rows; id++) {
            all.add(new Sale(
                    id,
                    (int) ((long) id * DAYS / rows),
                    random.nextInt(CUSTOMERS),
                    REGIONS.get(random.nextInt(REGIONS.size())),
                    random.nextInt(40),
                    random.nextInt(5),
                    random.nextInt(100_000)));
        }
        byCustomer = all.stream().collect(groupingBy(Sale::customer));
        byDay = new TreeMap<>(all.stream().collect(groupingBy(Sale::day)));
        files = List.of(csv(all, 0), csv(all, 1));
    }

    byte[] file(int edition) {
        return files.get(edition);
    }

    Question customer(int id) {
        return new Question("/customer?id=" + id, true, edition -> {
            Stream<String> regions = byCustomer.getOrDefault(id, List.of()).stream()
                    .collect(groupingBy(Sale::region, TreeMap::new, summarizingLong(sale -> sale.cents(edition))))
                    .entrySet()
                    .stream()
                    .map(region -> region.getKey() + "," + region.getValue().getCount() + ","
                            + money(region.getValue().getSum()));
            return Fingerprint.of("region,orders,revenue", regions);
        });
    }

    Question referrers(int from, int days) {
        return new Question("/referrers" + period(from, days), true, edition -> {
            Stream<String> sites = during(from, days)
                    .collect(groupingBy(Sale::host, summingLong(sale -> sale.cents(edition))))
                    .entrySet()
                    .stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue()
                            .reversed()
                            .thenComparing(Map.Entry::getKey))
                    .limit(10)
                    .map(site -> site.getKey() + "," + money(site.getValue()));
            return Fingerprint.of("site,revenue", sites);
        });
    }

    Question export(int from, int days) {
        return new Question(
                "/export" + period(from, days),
                false,
                edition -> Fingerprint.of(HEADER, during(from, days).map(sale -> sale.line(edition))));
    }

    Question ranking(int from, int days) {
        return new Question("/ranking" + period(from, days), true, edition -> {
            Comparator<Sale> order =
                    Comparator.<Sale>comparingLong(sale -> -sale.cents(edition)).thenComparingInt(Sale::id);
            return Fingerprint.of(HEADER, during(from, days).sorted(order).map(sale -> sale.line(edition)));
        });
    }

    private Stream<Sale> during(int from, int days) {
        return byDay.subMap(from, from + days).values().stream().flatMap(List::stream);
    }

    private static String period(int from, int days) {
        return "?from=" + FIRST_DAY.plusDays(from) + "&to=" + FIRST_DAY.plusDays(from + days - 1L);
    }

    private static byte[] csv(List<Sale> sales, int edition) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes((HEADER + "\n").getBytes(UTF_8));
        sales.forEach(sale -> file.writeBytes((sale.line(edition) + "\n").getBytes(UTF_8)));
        return file.toByteArray();
    }

    private static String money(long cents) {
        return BigDecimal.valueOf(cents, 2).toPlainString();
    }
}
