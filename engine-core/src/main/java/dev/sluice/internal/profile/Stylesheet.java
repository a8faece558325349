package dev.sluice.internal.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** The page's one style sheet. Its security policy allows no other, and no {@code style} attribute. */
final class Stylesheet {
    static final String TEXT = """
            :root { color-scheme: light dark; --page: #f4f5f7; --panel: #fff; --ink: #1c2330; --faint: #626c7c;
              --line: #dde1e7; --edge: #b4bfce; --hot: #d23a24; --hot-tint: #fddcd5; --warm: #d98a14; --warm-tint: #fef1d8;
              --mono: ui-monospace, Menlo, Consolas, "Liberation Mono", monospace }
            @media (prefers-color-scheme: dark) {
              :root { --page: #12151b; --panel: #1b2029; --ink: #e3e7ee; --faint: #98a2b3; --line: #323a48; --edge: #4d596c;
                --hot: #ff7660; --hot-tint: #4d231e; --warm: #e3a63f; --warm-tint: #3a2f1a }
            }
            * { box-sizing: border-box }
            body { margin: 0; padding: 16px 20px; background: var(--page); color: var(--ink);
              font: 13px/1.4 Inter, system-ui, sans-serif; font-variant-numeric: tabular-nums }
            a { color: inherit; text-decoration: none }
            small, dt, th, .note { color: var(--faint); font-size: 12px; font-weight: 400 }
            svg { display: block }
            section, pre { margin: 0 0 12px; padding: 12px 16px; background: var(--panel); border: 1px solid var(--line);
              border-radius: 8px }
            h2 { margin: 0 0 10px; font-size: 14px }
            .note { margin: 0 0 10px }
            .scroll { overflow-x: auto }
            .card code, #hottest span, .pipeline span { display: -webkit-box; -webkit-box-orient: vertical;
              -webkit-line-clamp: 3; overflow: hidden; overflow-wrap: anywhere }
            .cool { --accent: var(--edge); --tint: var(--panel) }
            .warm { --accent: var(--warm); --tint: var(--warm-tint) }
            .hot { --accent: var(--hot); --tint: var(--hot-tint) }

            header { display: flex; flex-wrap: wrap; gap: 8px 40px; align-items: center; justify-content: space-between;
              margin-bottom: 12px }
            h1 { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: center; margin: 0; font-size: 20px }
            h1 code { color: var(--hot); font: 600 14px var(--mono) }
            .state { padding: 2px 10px; border-radius: 12px; background: #626c7c; color: #fff; font-size: 12px }
            .state.finished { background: #1a7f4b }
            .state.failed, .state.aborted { background: #c5321d }
            dl { display: flex; flex-wrap: wrap; gap: 4px 36px; margin: 0 }
            dd { margin: 0; font-size: 18px; font-weight: 600 }
            pre { max-height: 40vh; overflow: auto; font: 12px/1.45 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere }
            main { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: flex-start }
            aside { flex: 1000 1 440px; min-width: 0 }

            #plan { flex: 1 1 auto; min-width: 0; padding-bottom: 0 }
            #plan text { fill: var(--faint); font-size: 11px; font-style: italic }
            .edge { fill: none; stroke: var(--edge) }
            .card { display: grid; grid-template: 18px minmax(0, 1fr) 17px 17px / minmax(0, 1fr); height: 100%; padding: 4px 9px;
              background: var(--tint); border: 1px solid var(--accent); border-left-width: 4px; border-radius: 6px }
            .card:hover, .card:focus { border-color: var(--ink) }
            .card div { display: flex; gap: 6px; align-items: baseline; white-space: nowrap }
            .card code { color: var(--faint); font: 11px/14px var(--mono) }
            .card b { overflow: hidden; text-overflow: ellipsis }
            .card mark { margin-left: auto; padding: 0 5px; border-radius: 4px; background: #7443c9; color: #fff; font-size: 10px }
            .rows, .figures { font-size: 12px }
            .figures span { margin-left: auto }
            .cool strong { font-weight: 400 }
            .hot strong { color: var(--hot) }

            #hottest a { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 1fr) 60px 34px; gap: 10px;
              align-items: center; padding: 2px 0; text-align: right }
            #hottest span { text-align: left }
            #hottest svg { width: 100%; height: 10px; background: var(--page); fill: var(--accent) }

            .legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin: 0 0 10px; padding: 0; font-size: 12px }
            .legend li { display: flex; gap: 5px; align-items: center }
            .legend li::before { content: ""; width: 11px; height: 11px; border-radius: 2px; background: var(--colour) }
            .axis { width: 100%; height: 18px; overflow: visible; fill: var(--faint); font-size: 11px }
            .axis text + text { text-anchor: middle }
            .pipeline { display: flex; gap: 16px; justify-content: space-between; align-items: end; margin: 8px 0 2px;
              font-size: 12px }
            .pipeline small { white-space: nowrap }
            .lanes { width: 100%; background: var(--page); shape-rendering: crispEdges }
            .lanes line { stroke: var(--edge); vector-effect: non-scaling-stroke }
            .lanes path { fill: var(--colour) }
            .lanes path:hover { opacity: .75 }
            .on_thread { --colour: #12805c }
            .enqueued { --colour: #f3c24f }
            .suspended { --colour: #9c6b3f }
            .paused { --colour: #59616e }
            .split { --colour: #b9c46a }
            .source { --colour: #3f7fd9 }
            .producer { --colour: #a9cbee }
            .consumer { --colour: #f09a6c }
            .join_build { --colour: #c4b2ea }
            .peers { --colour: #efb3cf }
            .memory { --colour: #d92d3a }
            .other { --colour: #a3aab5 }

            table { width: 100%; border-collapse: collapse }
            th, td { padding: 4px 8px; text-align: right; vertical-align: top; white-space: nowrap }
            th:first-child, td:first-child { width: 100%; min-width: 280px; text-align: left; white-space: normal;
              overflow-wrap: anywhere }
            td small { display: block }
            tbody { border-top: 1px solid var(--line); background: var(--tint); scroll-margin-top: 40vh }
            tbody:target { outline: 2px solid var(--ink); outline-offset: -2px }
            tr + tr { color: var(--faint); font-size: 12px }
            tr + tr td:first-child { padding-left: 28px }

            @media (max-width: 700px) {
              body { padding: 12px 8px }
              section, pre { padding: 12px 10px }
              dl { column-gap: 16px }
              dd { font-size: 14px }
              #plan svg { zoom: .8 }
              #nodes .scroll { overflow: visible }
              table, thead, tbody { display: block }
              thead { position: sticky; top: 0; background: var(--panel) }
              tr { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); padding: 4px 0 }
              th, td { padding: 0 4px; font-size: 12px; white-space: normal; overflow-wrap: anywhere }
              th:first-child, td:first-child { grid-column: 1 / -1; min-width: 0 }
            }
            """;

    private Stylesheet() {}

    /** The name by which a Content-Security-Policy allows it. */
    static String hash() {
        try {
            return "sha256-"
                    + Base64.getEncoder()
                            .encodeToString(MessageDigest.getInstance("SHA-256").digest(TEXT.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has SHA-256", e);
        }
    }
}
