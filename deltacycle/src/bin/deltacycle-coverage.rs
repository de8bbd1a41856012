//! Merges coverage files, and prints the report.

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use deltacycle::Coverage;

const USAGE: &str = "\
Usage: deltacycle-coverage [OPTIONS] PATH...

Merges coverage files, and directories of them, and prints a report that lists the holes.

Options:
  --output FILE      Save the merged coverage too
  --require PERCENT  Fail if less than this is covered
  --help             Print this text";

#[derive(Default)]
struct Request {
    paths: Vec<OsString>,
    output: Option<OsString>,
    percent: Option<f64>,
}

/// `None` asks for help.
fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Option<Request>, String> {
    let mut request = Request::default();
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("--help" | "-h") => return Ok(None),
            Some("--output") => request.output = Some(arguments.next().ok_or("`--output` needs a file")?),
            Some("--require") => {
                let percent = arguments.next().and_then(|text| text.to_str()?.trim_end_matches('%').parse().ok());
                request.percent = Some(percent.ok_or("`--require` needs a percentage, such as 95")?);
            }
            Some(option) if option.starts_with('-') => return Err(format!("unknown option `{option}`")),
            _ => request.paths.push(argument),
        }
    }
    if request.paths.is_empty() { Err("no coverage file or directory was given".into()) } else { Ok(Some(request)) }
}

fn report(request: &Request) -> Result<(), deltacycle::Error> {
    let mut total = Coverage::default();
    for path in &request.paths {
        total.merge(&Coverage::load(path)?);
    }
    request.output.iter().try_for_each(|output| total.save(output))?;
    // A reader such as `head` may stop early, and the demand still counts.
    _ = write!(std::io::stdout().lock(), "{total}");
    request.percent.iter().try_for_each(|&percent| total.require(percent))
}

fn main() -> ExitCode {
    match parse(std::env::args_os().skip(1)).map(|request| request.map(|request| report(&request))) {
        Ok(Some(Ok(()))) => {}
        Ok(None) => println!("{USAGE}"),
        Ok(Some(Err(error))) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
        Err(mistake) => {
            eprintln!("error: {mistake}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
