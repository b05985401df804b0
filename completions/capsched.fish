# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_capsched_global_optspecs
    string join \n h/help V/version
end

function __fish_capsched_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_capsched_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_capsched_using_subcommand
    set -l cmd (__fish_capsched_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c capsched -n "__fish_capsched_needs_command" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_needs_command" -s V -l version -d 'Print version'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "check" -d 'Say whether a ResourceManager would start on a configuration, and find what it would accept by mistake'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "show" -d 'Show what each queue and each user really gets'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "diff" -d 'Show what changes in effect between two configurations, with all that follows from it'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "plan" -d 'Say whether a refresh, a restart and a failover would take a change, who is hurt, and in which steps to get there'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "wait" -d 'Poll a cluster until queues have drained, or until it has a file\'s queues'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "edit" -d 'Add, resize, rename, move, split or remove a queue, let people in, or migrate the file, and print the plan'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "simulate" -d 'Play a workload on an embedded scheduler, container for container as Hadoop would'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "test" -d 'Say whether the promises in scenarios still hold, such as a guarantee, who may submit or how soon a job starts'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "usage" -d 'Report what each queue really used, and which were idle or starved'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "recommend" -d 'Find the smallest change that keeps some promises, or the fewest nodes that do'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "explain" -d 'Say why an application is pending or rejected, and which change would let it run'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "cgroup" -d 'Show the CPU shares, quota and memory limit that a NodeManager gives a container'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "snapshot" -d 'Save a running cluster as a scenario, with no secrets'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "record" -d 'Poll a cluster and append what its applications hold and ask for to a file, for use as a --workload'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "convert" -d 'Write the settings in another form'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "init" -d 'Write capsched.toml and a baseline for a repository, so that only new mistakes block'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "rules" -d 'List the rules, or explain a rule or a property'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "man" -d 'Print the man page'
complete -c capsched -n "__fish_capsched_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l stdin-filename -d 'For an editor: judge standard input as if it were saved in this file, which is neither read nor written' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l select -d 'Run only these rules; what Hadoop refuses is always reported' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l ignore -d 'Do not run these rules' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l fail-on -d 'The least severity that gives exit code 1: note, warning or error [default: warning]' -r -f -a "note\t'Worth knowing, and often intended'
warning\t'The file loads, but almost surely does not do what its author meant'
error\t'Hadoop refuses the file, or the repository ranks the rule so'"
complete -c capsched -n "__fish_capsched_using_subcommand check" -l baseline -d 'Leave out the findings that this file holds' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l format -d 'For people, programs or a CI service' -r -f -a "text\t''
concise\t''
json\t''
sarif\t''
junit\t''
github\t''
gitlab\t''"
complete -c capsched -n "__fish_capsched_using_subcommand check" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand check" -l hadoop -d 'One or more releases, such as 3.3, 3.4.1, emr-6.15.0 or cdp-7.1.9 [default: the one that the document names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand check" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand check" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand check" -l force-exclude -d 'Pass over a file that capsched.toml excludes, even when it is named'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l changed -d 'For a commit hook: the paths are files that changed, so cover whatever reads them and pass over the rest'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l write-baseline -d 'Record today\'s findings in the baseline [default: capsched-baseline.json]'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l fix -d 'Apply the fixes that leave Hadoop\'s behaviour as it is'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l diff -d 'Print the fixes as a diff, and change nothing'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l unsafe-fixes -d 'Also those that change what Hadoop does, such as mending a misspelt key'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l notes -d 'Show notes in full'
complete -c capsched -n "__fish_capsched_using_subcommand check" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand check" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand show" -l queue -d 'Show one queue in full, by its path or a short name that only it has' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l user -d 'Show the queues that this user may use and why, where their applications land, and their limits there' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l access -d 'List everyone who can submit or administer in a queue or below it, as in prod or \'root.prod.**\'' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l container -d 'With --queue or --user, count how many executors of this size one application gets; include their memory overhead' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l partition -d 'Show only this node label; "default" is the nodes without one' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l am -d 'The size of an AM, for counting applications and executors [default: the minimum allocation]' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l format -d 'For a terminal, programs, tenants, a wiki or a spreadsheet' -r -f -a "text\t''
json\t''
html\t''
markdown\t''
csv\t''"
complete -c capsched -n "__fish_capsched_using_subcommand show" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand show" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand show" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand show" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand show" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand show" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand show" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand show" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand show" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand show" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand show" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l since -d 'Cover every cluster in or below PATH that has changed since the merge base with this revision' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l format -d 'For people, programs, a pull request or tenants' -r -f -a "text\t''
json\t''
markdown\t''
html\t''"
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l text -d 'Give a line diff of the settings, each spelt one way'
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l exit-code -d 'Give exit code 3 when there are changes'
complete -c capsched -n "__fish_capsched_using_subcommand diff" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand diff" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l to-hadoop -d 'Judge the new side on this release; with one PATH, that file on both' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l to-nodes -d 'Judge the new side on these nodes, written as for --nodes; with one PATH, that file on both' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l since -d 'Cover every cluster in or below PATH that has changed since the merge base with this revision' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l cluster -d 'What runs on the cluster: a ResourceManager\'s URL, a snapshot, or a scenario, which is played on OLD up to its first refresh' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l assume-idle -d 'Take these queues, and all below them, to have no applications' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l standby -d 'What the standby ResourceManager started on, as in HEAD~5:conf [default: OLD]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l write-steps -d 'Write each step into this directory, as a complete XML file, or with --format mutation as its body' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l fail-on -d 'The least severity of a new finding that gives exit code 1 [default: error; warning with --to-nodes]' -r -f -a "note\t'Worth knowing, and often intended'
warning\t'The file loads, but almost surely does not do what its author meant'
error\t'Hadoop refuses the file, or the repository ranks the rule so'"
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l format -d 'For people, programs, a pull request, tenants, or a configuration store' -r -f -a "text\t''
json\t''
markdown\t''
html\t''
mutation\t'For plan and edit: each step as a sched-conf body'"
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l exit-code -d 'Give exit code 3 when there are changes'
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l force -d 'Replace the steps of another plan in that directory'
complete -c capsched -n "__fish_capsched_using_subcommand plan" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand plan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l drained -d 'Wait until these queues are STOPPED and have no application left' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l matches -d 'Wait until the cluster\'s queues are those of this file, in all that its API shows' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l for -d 'Give up after this long, as in 30m [default: no limit]' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l format -d 'For people or for programs' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand wait" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand wait" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l add -d 'Add a leaf with a percentage of its parent, as in root.ml=15, or with a capacity such as 3w' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l resize -d 'Give a queue a percentage of its parent, or a capacity such as 3w' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l remove -d 'Remove a queue, with its keys, its mappings and all queues below it' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l rename -d 'Give a queue another name; its keys, labels and mappings go along' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l move -d 'Put a queue under another parent, which may be a new one; every guarantee stays' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l split -d 'Make a leaf the parent of several, as in etl=daily:60,hourly:40; with its own name among them, they are its siblings' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l migrate -d 'Write the same settings in another way' -r -f -a "weights\t''
percentages\t''
json-mappings\t''"
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l like -d 'Copy this leaf\'s limits and label access to each added queue, but not who may submit' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l from -d 'Only these siblings give or take the difference of --add and --resize [default: all]' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l to -d 'Only these siblings take the share of a removed queue [default: all]' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l keep -d 'These siblings keep their shares' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l partition -d 'Add or resize in this node label\'s partition' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l allow -d 'Let users and groups submit, as in etl=u:ann,g:risk; without QUEUE, to the one that is added or changed' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l disallow -d 'Take users and groups out of a queue\'s acl_submit_applications' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l map -d 'Send the jobs of users and groups to a queue, by a mapping that is placed where it is reached' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l unmap -d 'Remove the mappings of users and groups to a queue' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l cluster -d 'What runs on the cluster: a ResourceManager\'s URL, a snapshot, or a scenario, which is played on OLD up to its first refresh' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l assume-idle -d 'Take these queues, and all below them, to have no applications' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l standby -d 'What the standby ResourceManager started on, as in HEAD~5:conf [default: OLD]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l write-steps -d 'Write each step into this directory, as a complete XML file, or with --format mutation as its body' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l fail-on -d 'The least severity of a new finding that gives exit code 1 [default: error; warning with --to-nodes]' -r -f -a "note\t'Worth knowing, and often intended'
warning\t'The file loads, but almost surely does not do what its author meant'
error\t'Hadoop refuses the file, or the repository ranks the rule so'"
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l format -d 'For people, programs, a pull request, tenants, or a configuration store' -r -f -a "text\t''
json\t''
markdown\t''
html\t''
mutation\t'For plan and edit: each step as a sched-conf body'"
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l write -d 'Write the file, if Hadoop would start on it and no guard forbids the change'
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l force -d 'Replace the steps of another plan in that directory'
complete -c capsched -n "__fish_capsched_using_subcommand edit" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand edit" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l submit -d 'Submit an application, as in queue=etl,user=ann,containers=100x4g:2,duration=10m; also name, am, priority, label, at, repeat and every' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l workload -d 'Play a recording, a Scheduler Load Simulator trace, or a ResourceManager\'s summary log or list of finished apps; or take the nodes from a list of either' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l until -d 'The last second to play, as in 90 or 10m, or "done" [default: the scenario\'s; done with --submit or --workload]' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l against -d 'Play the same work on this configuration too, and show who gains and who loses by it' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l host-cores -d 'A node\'s physical cores: sockets times cores per socket in lscpu' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l host-processors -d 'A node\'s logical processors, as nproc --all prints' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l cgroup -d '1 or 2 [default: yarn-site.xml\'s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l app -d 'Give each wait of this application, with its span and its reason; it narrows --trace and a page\'s timeline' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l format -d 'For a terminal, programs, a spreadsheet or tenants' -r -f -a "text\t''
json\t''
csv\t''
html\t''"
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l cgroups -d 'Show the cgroup values of the containers that are granted'
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l trace -d 'List every decision and every wait'
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand simulate" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand test" -l lose -d 'Play each scenario without one rack at a time, or without so many of its largest nodes' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l format -d 'For people, programs or a CI service' -r -f -a "text\t''
json\t''
junit\t''"
complete -c capsched -n "__fish_capsched_using_subcommand test" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand test" -l hadoop -d 'One or more releases, such as 3.3, 3.4.1, emr-6.15.0 or cdp-7.1.9 [default: the one that the document names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand test" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand test" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand test" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand test" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand test" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand test" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand test" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand test" -l changed -d 'For a commit hook: the paths are files that changed, so cover whatever reads them and pass over the rest'
complete -c capsched -n "__fish_capsched_using_subcommand test" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand test" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l workload -d 'One or more files: a recording, a ResourceManager\'s summary log, or its list of finished apps or of nodes' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l timezone -d 'The zone of hours and weekdays: a name such as Europe/Berlin, or an offset such as +05:30' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l format -d 'For a terminal, programs, a spreadsheet or tenants' -r -f -a "text\t''
json\t''
csv\t''
html\t''"
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand usage" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand usage" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l workload -d 'The work to play: a recording, an application-summary log, a list of finished apps or a Scheduler Load Simulator trace' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l submit -d 'Submit an application, as simulate does' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l goal -d 'A promise to keep beside a scenario\'s own, as in queue=adhoc,wait_p95=60s [default: none, and waits are shortened]' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l only -d 'Change only these queues, and only these kinds of setting: capacity, maximum, am-share, user-limit, applications, ordering, preemption' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l keep -d 'Leave these queues and kinds of setting as they are' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l lose -d 'Keep the promises also without any one rack, or without so many of the largest nodes' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l budget -d 'Search for up to this long, and then give the best so far, as Ctrl-C does [default: some tens of runs, or some seconds]' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l cluster -d 'What runs on the cluster: a ResourceManager\'s URL, a snapshot, or a scenario, which is played on OLD up to its first refresh' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l assume-idle -d 'Take these queues, and all below them, to have no applications' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l standby -d 'What the standby ResourceManager started on, as in HEAD~5:conf [default: OLD]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l write-steps -d 'Write each step into this directory, as a complete XML file, or with --format mutation as its body' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l fail-on -d 'The least severity of a new finding that gives exit code 1 [default: error; warning with --to-nodes]' -r -f -a "note\t'Worth knowing, and often intended'
warning\t'The file loads, but almost surely does not do what its author meant'
error\t'Hadoop refuses the file, or the repository ranks the rule so'"
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l format -d 'For people or for programs' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l min-nodes -d 'Find the smallest cluster that keeps the promises'
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l write -d 'Write the change into the file, if it keeps every promise'
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l force -d 'Replace the steps of another plan in that directory'
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand recommend" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l app -d 'The application, by its id or its name, or a booking [default: all that wait, by cause]' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l at -d 'The moment of a scenario, as in 90 or 10m [default: its end]' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l submit -d 'What if this were submitted, as in user=ann,queue=etl,am=4g,containers=10x8g; the last one is explained' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l diagnostics -d 'A client\'s or a daemon\'s log, the output of yarn application -status, or an error; - for standard input' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l config -d 'The cluster\'s configuration, to tie causes to lines and to add what the API does not show' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l format -d 'For people or for programs' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand explain" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand explain" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l vcores -d 'The vcores that are asked for; a list gives a table [default: 1]' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l memory -d 'The memory that is asked for, as in 4g; a list gives a table [default: 1g]' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l queue -d 'Hold the request to this leaf\'s maximum too' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l beside -d 'Share the node with these, as in 4x2,1x8, and give each container\'s CPU' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l app -d 'Take the sizes from this application of a scenario or a running cluster' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l observed -d 'Compare with a container\'s real cgroup directory, or a copy, and say which quota throttles it' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l container-id -d 'Put this id in the paths' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l host-cores -d 'A node\'s physical cores: sockets times cores per socket in lscpu' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l host-processors -d 'A node\'s logical processors, as nproc --all prints' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l cgroup -d '1 or 2 [default: yarn-site.xml\'s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l format -d 'For people or for programs' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l granted -d 'Take the sizes as granted, without the scheduler\'s rounding and limits'
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l opportunistic -d 'The container is opportunistic'
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand cgroup" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l config -d 'The cluster\'s configuration, for what the API does not show, such as mappings' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -s o -l output -d 'Write the scenario to this file [default: standard output]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l format -d 'YAML as text, or JSON [default: by the file\'s ending]' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l hadoop -d 'A release such as 3.3, 3.1.1 or emr-6.15.0 [default: the one that the document or a running cluster names, or 3.4]' -r
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l force -d 'Replace the file even if what it holds would be lost'
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand snapshot" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand record" -s o -l output -d 'The recording, which is made or resumed' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand record" -l every -d 'The time between polls' -r
complete -c capsched -n "__fish_capsched_using_subcommand record" -l for -d 'Stop after this long, as in 7d [default: at Ctrl-C]' -r
complete -c capsched -n "__fish_capsched_using_subcommand record" -l format -d 'For people or for programs' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand record" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand record" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand record" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand record" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand record" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand record" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l to -d 'The form to write' -r -f -a "xml\t'capacity-scheduler.xml'
site-xml\t'The yarn-site.xml that goes with it, with only the settings that capsched reads'
properties\t'key=value text, as Ambari takes it'
emr\t'An Amazon EMR configuration list'
ambari\t'The configurations of an Ambari blueprint'
yaml\t'A map for each file'"
complete -c capsched -n "__fish_capsched_using_subcommand convert" -s o -l output -d 'Write this file [default: standard output]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l format -d 'The converted text alone, or within JSON with the remarks' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l site -d 'The yarn-site.xml to read [default: the one beside the file]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l set -d 'Override a setting, or give a variable such as env.NAME; root.… is short for yarn.scheduler.capacity.root.…' -r
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l nodes -d 'Add nodes, as in 10x64g:16 or 2x256g:32:gpu:yarn.io/gpu=4; a bare COUNT takes their size from yarn-site.xml' -r
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l groups -d 'Give a user\'s groups, the primary one first' -r
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l groups-file -d 'Read users\' groups from lines such as "ann : etl bi", which hdfs groups prints' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l input-format -d 'The form of PATH [default: told from its content]' -r -f -a "xml\t''
scenario\t''
properties\t''
env\t''
site-env\t''
ambari\t''
emr\t''
dataproc\t''
yaml\t''
configmap\t''
cloudera\t''
scheduler-conf\t''
jinja\t''
tenants\t''"
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l pick -d 'Which settings to read where a document has several: their path in it, or a part that only they have' -r
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l base -d 'Take PATH as overrides of this file [default for a fragment: its deploy tool\'s stock file, or Hadoop\'s]' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l vars -d 'Render Jinja with the variables of this YAML or JSON file; a later one wins' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l user-name -d 'Ask as this user, on a cluster without Kerberos' -r
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l netrc-file -d 'Log in with the host\'s entry in this file, as in: machine knox login ann password secret' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l ca-cert -d 'Trust this PEM certificate for HTTPS' -r -F
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l timeout -d 'How long to wait for each reply [default: 20s]' -r
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l force -d 'Replace the file even if what it holds would be lost'
complete -c capsched -n "__fish_capsched_using_subcommand convert" -l no-site -d 'Read no yarn-site.xml or resource-types.xml'
complete -c capsched -n "__fish_capsched_using_subcommand convert" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c capsched -n "__fish_capsched_using_subcommand init" -l hadoop -d 'The release that the clusters run [default: 3.4, or else the newest that loads the file]' -r
complete -c capsched -n "__fish_capsched_using_subcommand init" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand rules" -l format -d 'For people or for programs' -r -f -a "text\t''
json\t''"
complete -c capsched -n "__fish_capsched_using_subcommand rules" -l color -d 'When to use colour; auto honours NO_COLOR' -r -f -a "auto\t''
always\t''
never\t''"
complete -c capsched -n "__fish_capsched_using_subcommand rules" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand completions" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand man" -s h -l help -d 'Print help'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "check" -d 'Say whether a ResourceManager would start on a configuration, and find what it would accept by mistake'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "show" -d 'Show what each queue and each user really gets'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "diff" -d 'Show what changes in effect between two configurations, with all that follows from it'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "plan" -d 'Say whether a refresh, a restart and a failover would take a change, who is hurt, and in which steps to get there'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "wait" -d 'Poll a cluster until queues have drained, or until it has a file\'s queues'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "edit" -d 'Add, resize, rename, move, split or remove a queue, let people in, or migrate the file, and print the plan'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "simulate" -d 'Play a workload on an embedded scheduler, container for container as Hadoop would'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "test" -d 'Say whether the promises in scenarios still hold, such as a guarantee, who may submit or how soon a job starts'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "usage" -d 'Report what each queue really used, and which were idle or starved'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "recommend" -d 'Find the smallest change that keeps some promises, or the fewest nodes that do'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "explain" -d 'Say why an application is pending or rejected, and which change would let it run'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "cgroup" -d 'Show the CPU shares, quota and memory limit that a NodeManager gives a container'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "snapshot" -d 'Save a running cluster as a scenario, with no secrets'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "record" -d 'Poll a cluster and append what its applications hold and ask for to a file, for use as a --workload'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "convert" -d 'Write the settings in another form'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "init" -d 'Write capsched.toml and a baseline for a repository, so that only new mistakes block'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "rules" -d 'List the rules, or explain a rule or a property'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "man" -d 'Print the man page'
complete -c capsched -n "__fish_capsched_using_subcommand help; and not __fish_seen_subcommand_from check show diff plan wait edit simulate test usage recommend explain cgroup snapshot record convert init rules completions man help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
