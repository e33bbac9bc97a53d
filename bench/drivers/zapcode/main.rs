//! zapcode through its Rust library, with the flags and output of driver.c.

use serde_json::Value as Json;
use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, fs};
use zapcode_core::{ResourceLimits, Value, VmState, ZapcodeRun};

fn from_json(json: Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(n) => n.as_i64().map_or(Value::Float(n.as_f64().unwrap_or(f64::NAN)), Value::Int),
        Json::String(text) => Value::String(text.into()),
        Json::Array(items) => Value::Array(items.into_iter().map(from_json).collect()),
        Json::Object(members) => Value::Object(members.into_iter().map(|(k, v)| (k.into(), from_json(v))).collect()),
    }
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => Json::from(*flag),
        Value::Int(n) => Json::from(*n),
        Value::Float(n) => Json::from(*n),
        Value::String(text) => Json::from(&**text),
        Value::Array(items) => items.iter().map(to_json).collect(),
        Value::Object(members) => members.iter().map(|(k, v)| (k.to_string(), to_json(v))).collect(),
        _ => Json::Null,
    }
}

fn run(source: &str, input: Option<&str>, echo: bool) -> Result<String, Box<dyn Error>> {
    let mut globals = Vec::new();
    if let Some(text) = input {
        globals.push(("input".to_string(), from_json(serde_json::from_str(text)?)));
    }
    let names = globals.iter().map(|(name, _)| name.clone()).collect();
    let functions = if echo { vec!["echo".to_string()] } else { Vec::new() };
    let limits = ResourceLimits { memory_limit_bytes: 128 << 20, max_allocations: usize::MAX, ..Default::default() };
    let mut state = ZapcodeRun::new(source.to_string(), names, functions, limits)?.start(globals)?;
    loop {
        match state {
            VmState::Complete(value) => return Ok(to_json(&value).to_string()),
            VmState::Suspended { args, snapshot, .. } => {
                let text = to_json(&Value::Array(args)).to_string();
                state = snapshot.resume(from_json(serde_json::from_str(&text)?))?;
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().collect();
    let flag = |name: &str| args.iter().skip_while(|arg| *arg != name).nth(1);
    let script = fs::read_to_string(&args[1])?;
    let source = if script.starts_with("async") { format!("const main = {script};\nawait main()") } else { script };
    let input = flag("--input").map(fs::read_to_string).transpose()?;
    let echo = args.iter().any(|arg| arg == "--echo");
    let time = Duration::from_millis(flag("--time").map_or(Ok(200), |text| text.trim_end_matches("ms").parse())?);

    let result = run(&source, input.as_deref(), echo)?;
    let mut samples = Vec::new();
    let began = Instant::now();
    while samples.is_empty() || began.elapsed() < time {
        let start = Instant::now();
        run(&source, input.as_deref(), echo)?;
        samples.push(start.elapsed().as_nanos());
    }
    samples.sort_unstable();

    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap_or("0");
    println!("{{\"ns\":{},\"peakKiB\":{peak}}}\n{result}", samples[samples.len() / 2]);
    Ok(())
}
