//! The shape of a comparison, and how the command line picks among them.

use crate::job::Job;
use crate::rounds::distinct;

pub struct Table {
    pub group: &'static str,
    pub title: &'static str,
    /// One heading for each job of a row.
    pub columns: &'static [&'static str],
    pub ratios: &'static [Ratio],
    pub rows: Vec<Row>,
    pub has_mean: bool,
    /// Left out unless named.
    pub is_long: bool,
}

pub struct Row {
    pub workload: &'static str,
    pub jobs: Vec<Job>,
}

/// The column with the first heading, divided by that with the second.
#[derive(Clone, Copy)]
pub enum Ratio {
    Time(&'static str, &'static str),
    Memory(&'static str, &'static str),
}

/// Keeps the named workloads of the named groups. Naming none of a kind leaves that kind open.
pub fn select(mut tables: Vec<Table>, names: &[String]) -> Result<Vec<Table>, String> {
    let groups = distinct(tables.iter().map(|table| table.group));
    let rows = tables.iter().flat_map(|table| &table.rows);
    let workloads = distinct(rows.map(|row| row.workload));
    let names = names.iter().map(String::as_str);
    let (named_groups, named_workloads): (Vec<_>, Vec<_>) =
        names.partition(|name| groups.contains(name));
    if let Some(unknown) = named_workloads.iter().find(|it| !workloads.contains(it)) {
        let (groups, workloads) = (groups.join(" "), workloads.join(" "));
        return Err(format!(
            "nothing is called `{unknown}`\ngroups: {groups}\nworkloads: {workloads}"
        ));
    }
    if !named_groups.is_empty() {
        tables.retain(|table| named_groups.contains(&table.group));
    } else if named_workloads.is_empty() {
        tables.retain(|table| !table.is_long);
    }
    if !named_workloads.is_empty() {
        for table in &mut tables {
            table
                .rows
                .retain(|row| named_workloads.contains(&row.workload));
        }
        tables.retain(|table| !table.rows.is_empty());
    }
    match tables.is_empty() {
        true => Err("those groups hold none of those workloads".into()),
        false => Ok(tables),
    }
}
