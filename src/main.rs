fn main() -> std::process::ExitCode {
    pz::main()
}
