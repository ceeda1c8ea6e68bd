#include "utils/du/saved/run.h"

#include <unistd.h>

#include "common/format/quote.h"
#include "common/io/canonical_path.h"
#include "utils/du/progress.h"
#include "utils/du/saved/export_file.h"
#include "utils/du/saved/tree_report.h"
#include "utils/du/top/df_comparison.h"
#include "utils/du/tree/scan.h"

namespace ac::du {
namespace {

// What is wrong with the operand is better said before a comparison of paths fails.
std::string absolute_directory(std::string_view operand) {
    struct stat status{};
    const int error = stat(std::string(operand).c_str(), &status) != 0 ? errno : 0;
    if (error != 0) throw Error(with_cause("cannot access " + quote_name(operand), error));
    if (!S_ISDIR(status.st_mode))
        throw Error(with_cause("cannot scan " + quote_name(operand), ENOTDIR));
    return canonical_path(working_directory().value_or("/"), operand);
}

// The first night of `--since=F --export=F`.
bool is_first_export(const Settings& settings) {
    struct stat status{};
    return settings.since == settings.export_to && settings.since != "-" &&
           stat(settings.since->c_str(), &status) != 0 && errno == ENOENT;
}

class SavedScanRun {
  public:
    explicit SavedScanRun(const Settings& settings) : settings_(settings) {}

    bool run() {
        if (settings_.export_to) export_.emplace(*settings_.export_to);
        if (export_ && export_->is_stdout() && !settings_.quiet) {
            throw UsageError("the export and the report cannot both go to standard output");
        }
        SavedScans scans(settings_);
        settings_.import_from ? check_import(scans.tree) : scan_into(scans.tree);
        // First, since a reader of the report may close its pipe. If the disk is full, the report
        // matters all the more.
        if (export_) save(scans);
        if (!settings_.quiet && !scans.tree.empty()) report(scans);
        output_.finish();
        return ok_;
    }

  private:
    void check_import(const Tree& tree) {
        const Totals totals = tree.totals(Tree::root);
        if (settings_.time && totals.latest == no_time) {
            throw Error("the saved scan has no times for --time; ncdu saves them only with -e");
        }
        if (totals.has_error) warn("warning: the saved scan could not read everything");
    }

    void scan_into(Tree& tree) {
        std::optional<Progress> progress;
        if (settings_.progress ||
            ((settings_.top || settings_.quiet) && isatty(STDERR_FILENO) != 0)) {
            progress.emplace();
        }
        df_ = DfComparison::make_if_wanted(settings_);
        Usage so_far;
        ScanOptions options;
        options.complain = [&](std::string_view message) {
            if (progress) progress->erase();
            complain(message);
        };
        options.on_counted = [&](const fs::Visit& visit) {
            if (df_) df_->add(visit);
            if (!progress || visit.event == fs::Event::post) return;
            so_far += usage_of(*visit.entry, settings_);
            if (visit.event == fs::Event::pre || so_far.inodes % 1024 == 0) {
                progress->show(LiveLine::now(), so_far, visit.path);
            }
        };
        Engine engine(settings_.run, {&fs::walk_backends});
        const uint64_t seen = scan(tree, settings_, engine, options);
        if (progress) progress->finish(so_far);
        engine.report(seen);
    }

    void save(const SavedScans& scans) {
        const Tree& tree = scans.tree;
        if (tree.empty() || (tree.size() == 1 && tree.entry(Tree::root).read_error)) {
            return complain("nothing was scanned, so " + quote_name(*settings_.export_to) +
                            " is not written");
        }
        try {
            write_scan(tree, scans.info, [this](std::string_view text) { export_->write(text); });
            export_->commit();
        } catch (const Error& error) {
            complain(error.what());
        }
        export_.reset();
    }

    void report(const SavedScans& scans) {
        if (scans.baseline && !settings_.json) {
            const std::string date = scans.baseline->date();
            output_.write("Growth since " + (date.empty() ? "the saved scan" : date) + ":\n");
        }
        report_tree(scans.tree, scans.baseline.get(), settings_,
                    *make_report(settings_, output_, df_.get()));
    }

    void complain(std::string_view message) {
        ok_ = false;
        warn(message);
    }

    const Settings& settings_;
    std::optional<ExportFile> export_;
    std::unique_ptr<DfComparison> df_;
    Output output_;
    bool ok_ = true;
};

}  // namespace

SavedScans::SavedScans(const Settings& settings) : tree(settings.count_links) {
    info = settings.import_from ? read_scan(*settings.import_from, tree)
                                : ScanInfo{absolute_directory(settings.operands[0]), time(nullptr)};
    if (!settings.since) return;
    if (is_first_export(settings)) {
        warn("warning: " + quote_name(*settings.since) +
             " does not exist yet, so these are sizes, not growth");
    } else {
        baseline = std::make_unique<Baseline>(*settings.since, info.root, settings.count_links);
    }
}

bool run_with_saved_scans(const Settings& settings) { return SavedScanRun(settings).run(); }

}  // namespace ac::du
