#[global_allocator]
static ALLOCATOR: wend::Allocator = wend::Allocator;

fn main() -> std::process::ExitCode {
    wend::run_command_line()
}
