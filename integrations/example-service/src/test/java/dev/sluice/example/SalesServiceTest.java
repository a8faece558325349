package dev.sluice.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SalesServiceTest {
    private static final String HEADER = "id,day,customer,region,referrer,amount\n";
    private static final String CUSTOMER_7 = "200 region,orders,revenue\neast,2,30.00\nwest,1,5.25\n";

    private SalesService service;

    @BeforeEach
    void start() throws IOException {
        service = new SalesService(0);
        assertThat(put(Files.readString(Path.of("sales.csv")))).isEqualTo("200 5 rows\n");
    }

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void queriesAnswerInCsv() throws IOException {
        assertThat(get("/customer?id=7")).isEqualTo(CUSTOMER_7);
        assertThat(get("/customer?id=1")).isEqualTo("200 region,orders,revenue\n");
        assertThat(get("/referrers?from=2024-03-01&to=2024-03-03"))
                .isEqualTo("200 site,revenue\nsearch.example,130.10\nnews.example,25.15\n");
        assertThat(get("/export?from=2024-03-04&to=2025-01-01"))
                .isEqualTo("200 " + HEADER + "5,2024-03-04,9,north,https://blog.example/hiking,64.00\n");
        assertThat(get("/ranking?from=2024-03-01&to=2024-03-04").lines().skip(1).map(line -> line.charAt(0)))
                .containsExactly('2', '5', '1', '4', '3');
        assertThat(get("/gauges")).contains("sluice.memory.used_bytes 0\n");
    }

    @Test
    void aRefreshReplacesEveryRowOrNone() throws IOException {
        String sale = "1,2024-04-01,7,south,,1.00\n";

        assertThat(put(HEADER + sale + "2,soon,7,south,,1.00\n"))
                .startsWith("400 ")
                .contains("soon", "line 3");
        assertThat(put("\037 starts a gzip file")).isEqualTo("415 send the file uncompressed\n");
        assertThat(get("/customer?id=7")).isEqualTo(CUSTOMER_7);

        assertThat(put(HEADER + sale)).isEqualTo("200 1 rows\n");
        assertThat(get("/customer?id=7")).isEqualTo("200 region,orders,revenue\nsouth,1,1.00\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    /customer                                | 400 /customer needs the parameter id
                    /customer?id%3D7                         | 400 /customer needs the parameter id
                    /gauges?all                              | 400 /gauges does not take [all]
                    /customer?id=seven                       | 400 id must be a number from 0 to
                    /customer?id=99999999999999999999        | 400 id must be a number from 0 to
                    /customer?id=7&id=8                      | 400 id is given twice
                    /customer?id=7&timeout=5                 | 400 /customer does not take [timeout]
                    /customer?id=7&memory_mb=65              | 400 memory_mb must be a number from 4 to 64, not "65"
                    /export?from=2024-02-30&to=2024-03-01    | 400 from must be a date such as
                    /export?from=2024-03-01&to=%2B9999999-01-01 | 400
                    /sales                                   | 405 /sales takes PUT
                    /customers                               | 404 try /customer,
                    """)
    void badInputIsNamed(String target, String answer) throws IOException {
        assertThat(get(target)).startsWith(answer);
    }

    @ParameterizedTest
    @CsvSource({
        "GET /customer?id=7 HTTP/1.0, 0, 505",
        "PUT /sales HTTP/1.1, 0, 411",
        "PUT /sales HTTP/1.1, 300000000, 413"
    })
    void whatCannotBeServedSafelyIsRefused(String request, long length, int status) throws IOException {
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
            client.getOutputStream().write((request + "\r\nContent-Length: " + length + "\r\n\r\n").getBytes(UTF_8));

            assertThat(new String(client.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 " + status);
        }
    }

    private String get(String target) throws IOException {
        return answer(open(target));
    }

    private String put(String csv) throws IOException {
        HttpURLConnection request = open("/sales");
        request.setRequestMethod("PUT");
        request.setDoOutput(true);
        request.getOutputStream().write(csv.getBytes(UTF_8));
        return answer(request);
    }

    private HttpURLConnection open(String target) throws IOException {
        return (HttpURLConnection) URI.create("http://127.0.0.1:" + service.port() + target)
                .toURL()
                .openConnection();
    }

    /** The status, and the body without its heartbeats. */
    private static String answer(HttpURLConnection request) throws IOException {
        int status = request.getResponseCode();
        try (InputStream body = status == 200 ? request.getInputStream() : request.getErrorStream()) {
            return status + " " + new String(body.readAllBytes(), UTF_8).replaceAll("(?m)^\n", "");
        }
    }
}
