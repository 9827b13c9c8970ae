//! Writes the measurements as Markdown.

use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::process::Usage;
use crate::rounds::Results;
use crate::table::{Ratio, Row, Table};

pub fn markdown(tables: &[Table], results: &Results) -> String {
    let sections: String = tables.iter().map(|it| section(it, results)).collect();
    format!("{}\n{sections}", machine())
}

fn machine() -> String {
    let wanted = RefreshKind::nothing()
        .with_cpu(CpuRefreshKind::nothing())
        .with_memory(MemoryRefreshKind::everything());
    let system = System::new_with_specifics(wanted);
    let processor = system.cpus().first().map_or("unknown", |cpu| cpu.brand());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let gigabytes = system.total_memory() as f64 / 1e9;
    format!(
        "{processor}, {cores} cores, {gigabytes:.0} GB. \
         Wall time and peak memory of each whole process, in its fastest run."
    )
}

fn section(table: &Table, results: &Results) -> String {
    let mut lines = vec![line(
        "workload",
        table.columns.iter().map(ToString::to_string),
        table.ratios.iter().map(|&ratio| heading(ratio)),
    )];
    let figures = table.columns.len() + table.ratios.len();
    lines.push(format!("|---|{}", "--:|".repeat(figures)));
    let quotient = |row, &ratio| quotient(table, row, ratio, results);
    for row in &table.rows {
        let usages = row.jobs.iter().map(|job| usage(results.best(job)));
        let ratios = table.ratios.iter().map(|it| times(quotient(row, it)));
        lines.push(line(row.workload, usages, ratios));
    }
    if table.has_mean && table.rows.len() > 1 {
        let mean = |ratio| geometric_mean(table.rows.iter().map(|row| quotient(row, ratio)));
        let blanks = table.columns.iter().map(|_| String::new());
        let means = table.ratios.iter().map(|ratio| times(mean(ratio)));
        lines.push(line("geometric mean", blanks, means));
    }
    let (title, group) = (table.title, table.group);
    format!("\n### {title} (`{group}`)\n\n{}\n", lines.join("\n"))
}

fn line(
    name: &str,
    usages: impl Iterator<Item = String>,
    ratios: impl Iterator<Item = String>,
) -> String {
    let cells: Vec<String> = usages.chain(ratios).collect();
    format!("| {name} | {} |", cells.join(" | "))
}

fn heading(ratio: Ratio) -> String {
    match ratio {
        Ratio::Time(over, under) => format!("{over} ÷ {under}"),
        Ratio::Memory(over, under) => format!("memory, {over} ÷ {under}"),
    }
}

fn quotient(table: &Table, row: &Row, ratio: Ratio, results: &Results) -> Option<f64> {
    let best = |heading| {
        let column = table.columns.iter().position(|&it| it == heading);
        results.best(&row.jobs[column.expect("a ratio names columns of its table")])
    };
    Some(match ratio {
        Ratio::Time(over, under) => best(over)?.seconds / best(under)?.seconds,
        Ratio::Memory(over, under) => best(over)?.bytes? as f64 / best(under)?.bytes? as f64,
    })
}

/// There is none once a value is missing, since the mean of the rest would mislead.
fn geometric_mean(values: impl ExactSizeIterator<Item = Option<f64>>) -> Option<f64> {
    let count = values.len() as f64;
    let product: f64 = values.product::<Option<f64>>()?;
    Some(product.powf(1.0 / count))
}

fn usage(best: Option<Usage>) -> String {
    let Some(Usage {
        seconds,
        bytes,
        mean_moves,
    }) = best
    else {
        return "failed".into();
    };
    let time = match seconds < 1.0 {
        true => format!("{} ms", three_digits(seconds * 1e3)),
        false => format!("{} s", three_digits(seconds)),
    };
    let moves = mean_moves.map(|it| format!("{it:.1} moves"));
    let memory = bytes.map(|it| format!("{:.0} MB", it as f64 / 1e6));
    Vec::from_iter([moves, Some(time), memory].into_iter().flatten()).join(", ")
}

fn times(ratio: Option<f64>) -> String {
    ratio.map_or("–".into(), three_digits)
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$}")
}
