#pragma once

#include "core/project/RunSetup.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace heddle::ui {

/// Lists the cards that predictions can be made for, after an entry for this machine's. Each one's data is its name.
void listDevices(QComboBox* chooser);
void selectDevice(QComboBox* chooser, const std::string& name);

/// How one program is built, run, searched and predicted, with the command that does the same.
class SetupDialog : public QDialog {
    Q_OBJECT

public:
    /// Where it `startsRun`, it warns that the set-up came from a report.
    SetupDialog(RunSetup given, bool startsRun, QWidget* parent);

    /// As the fields stand, or what is wrong with one.
    Result<RunSetup> setup() const;

private:
    QLineEdit* newField(const QString& objectName, const QString& text, const QString& placeholder) const;
    QDoubleSpinBox* newSeconds(const QString& objectName, double seconds) const;
    QWidget* newProgramGroup();
    QWidget* newSearchGroup();
    QWidget* newPredictionGroup();
    void check();

    const RunSetup m_given;
    QLineEdit* m_arguments = nullptr;
    QLineEdit* m_workingFolder = nullptr;
    QLineEdit* m_compilerFlags = nullptr;
    QLineEdit* m_nvccFlags = nullptr;
    QDoubleSpinBox* m_budget = nullptr;
    QDoubleSpinBox* m_timeout = nullptr;
    QCheckBox* m_reorder = nullptr;
    QListWidget* m_rewrites = nullptr;
    QComboBox* m_device = nullptr;
    QLineEdit* m_sizes = nullptr;
    QLineEdit* m_grid = nullptr;
    QLineEdit* m_block = nullptr;
    QPlainTextEdit* m_command;
    QLabel* m_problem;
    QPushButton* m_accept = nullptr;
};

} // namespace heddle::ui
